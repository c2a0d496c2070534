---@meta

---What lua/hosts/<name>/install.lua returns. Nothing here changes anything: lua/install/ takes the steps.
---`program` is the path of the copy of Watchkeep that hosts run.
---@class Installer
---@field command string the host's own, by which it may be found on PATH
---@field folder fun(): string its home
---@field runs_program? boolean it needs that copy
---@field add fun(program: string, allow_tools: boolean?): InstallStep[] may throw a failure
---@field remove fun(): InstallStep[]
---@field places fun(): string[] where Watchkeep is installed in it; quick
---@field inspect? fun(root: string?): Finding[], string[] for a host that has Watchkeep: what is amiss, also in that project, and the programs that it names as Watchkeep

---@alias InstallStep ConfigEdit|HostCommand

---@class ConfigEdit
---@field file string
---@field format "json"|"toml"
---@field locked? boolean the host holds the folder `<file>.lock` while it writes
---@field change fun(config: Document): string? says what it did, unless that was nothing

---@class HostCommand
---@field arguments string[] for the host's command
