-- Which changes a program in the agent's shell command accounts for. They raise no notice.
-- Asked after the command, for each program in it, if something changed that the command does not
-- name as a target. Claim no more than the arguments say: a teammate's edit that falls under the
-- answer is taken for the agent's own.

---@class OwnWorkFacts: Facts
---@field program string in lower case, without its folder or `.exe`
---@field arguments string[] expanded; a word that cannot be known is ""

---@class OwnWorkAnswer: Answer
---@field formats? string[] files and folders that it reformats, as its arguments spell them; "." for all
---@field endings? string[] in those folders, only names that end so, such as ".js"
---@field checks_out? boolean a git move that leaves files as the index has them, or in conflict, or removes untracked ones
---@field patches? boolean it may leave uncommitted changes in any file, as `git stash pop` does
---@field imports? boolean what it brings is others' work, which the agent has not seen, as with `git pull`
---@field within? string[] the files and folders to which a git call is limited; without it, the whole repository
---@field repository? string the folder in which git looks for its repository, if not the working folder
---@field head? "commit"|"switch" it may move HEAD on its branch, or anywhere

return {
  facts = "OwnWorkFacts",
  answer = "OwnWorkAnswer",
  samples = {
    { program = "npx", arguments = { "prettier", "--write", "src/**/*.ts" } },
    { program = "git", arguments = { "-C", "web", "restore", "app.js" } },
    { program = "git", arguments = { "pull" } },
    { program = "npm", arguments = { "test" } },
  },
}
