-- Which files a program in the agent's shell command reformats. That raises no notice.
-- Asked after the command, for each program in it, if something changed that the command does not
-- name as a target. Claim no more than the arguments say: a teammate's edit that falls under the
-- answer is taken for the agent's own.

---@class OwnWorkFacts: Facts
---@field program string in lower case, without its folder or `.exe`
---@field arguments string[] expanded; a word that cannot be known is ""

---@class OwnWorkAnswer: Answer
---@field formats? string[] files and folders that it reformats, as its arguments spell them; "." for all
---@field endings? string[] in those folders, only names that end so, such as ".js"

return {
  facts = "OwnWorkFacts",
  answer = "OwnWorkAnswer",
  samples = {
    { program = "npx", arguments = { "prettier", "--write", "src/**/*.ts" } },
    { program = "npm", arguments = { "test" } },
  },
}
