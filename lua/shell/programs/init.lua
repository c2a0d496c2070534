-- What other programs do to files, whichever shell starts them.
local Call = require("shell.call")

local programs = {}

---Notes the effects of `call.words`. It returns true if the program is sure to succeed.
---@alias Program fun(call: ShellCall): boolean?

---The module that knows each program. They are loaded on first need.
local FAMILIES = {
  ["shell.programs.lookers"] = [[
    [ basename cal cmp column comm cksum date df dirname du echo egrep expr false fgrep file free
    getconf grep groups id ls lsof md5 md5sum nproc od pgrep printenv printf ps pwd readlink
    realpath rg seq sha1sum sha256sum sha512sum shasum sleep stat strings test tr tree true type
    uname uptime wc whereis which whoami yes bat batcat cat cut diff fold head hexdump jq less
    more nl paste rev sort tac tail uniq
  ]],
  ["shell.programs.writers"] = "chmod dd mkdir rm rmdir shred sponge tee touch truncate unlink",
  ["shell.programs.copiers"] = "cp install ln mv rsync",
  ["shell.programs.editors"] = "awk gawk gsed mawk nawk perl sed",
  ["shell.programs.downloaders"] = "curl wget",
  ["shell.programs.patchers"] = "apply_patch applypatch patch",
  ["shell.programs.find"] = "find",
  ["shell.programs.git"] = "git",
  ["shell.powershell.launch"] = "powershell pwsh",
  ["shell.programs.wrappers"] = [[
    bash command dash env gtimeout nice nohup setsid sh stdbuf sudo time timeout xargs zsh
  ]],
}
local SYSTEM_FOLDERS = {
  ["/bin/"] = true,
  ["/usr/bin/"] = true,
  ["/usr/local/bin/"] = true,
  ["/opt/homebrew/bin/"] = true,
}

---@type table<string, string>
local family_of = {}
for family, names in pairs(FAMILIES) do
  for name in names:gmatch("%S+") do
    family_of[name] = family
  end
end

---@param word string
---@return Program? program none for a project's own, such as `scripts/test`
local function find(word)
  local name, folder = Call.program_name(word), word:match("^.*[/\\]")
  if family_of[name] and (not folder or SYSTEM_FOLDERS[folder]) then
    return require(family_of[name])[name]
  end
  return nil
end

---@param call ShellCall
---@param words Argument[] the program and its arguments
---@return boolean? succeeds true if that is sure
function programs.run(call, words)
  local word = words[1]
  call.words = words
  if not word then
    return call:unknown()
  end
  local program = find(word)
  if not program then
    return call:run_unread()
  end
  call.scene:spend(#words // 8)
  call.scene:descend()
  local succeeds = program(call)
  call.scene:ascend()
  return succeeds
end

return programs
