-- What a git call in the agent's shell command does to files and to HEAD. That raises no notice.
-- Asked like `own_work`, of each program that is no formatter, so a team can add its own wrappers.

---@class OwnGitFacts: Facts
---@field program string in lower case, without its folder or `.exe`
---@field arguments string[] expanded; a word that cannot be known is ""

---@class OwnGitAnswer: Answer
---@field checks_out? boolean a git move that leaves files as the index has them, or in conflict, or removes untracked ones
---@field patches? boolean it may leave uncommitted changes in any file, as `git stash pop` does
---@field imports? boolean what it brings is others' work, which the agent has not seen, as with `git pull`
---@field within? string[] the files and folders to which a git call is limited; without it, the whole repository
---@field repository? string the folder in which git looks for its repository, if not the working folder
---@field head? "commit"|"switch" it may move HEAD on its branch, or anywhere
---@field subject? string of the commit that it makes; one with another subject is a teammate's

return {
  facts = "OwnGitFacts",
  answer = "OwnGitAnswer",
  samples = {
    { program = "git", arguments = { "-C", "web", "restore", "app.js" } },
    { program = "git", arguments = { "pull" } },
    { program = "npm", arguments = { "test" } },
  },
}
