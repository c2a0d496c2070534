-- What other programs do to files, whichever shell starts them.
local Call = require("shell.call")

local programs = {}

---Notes the effects of `call.words`. It returns true if the program is sure to succeed.
---@alias Program fun(call: ShellCall): boolean?

---The module that knows each program. They are loaded on first need.
local FAMILIES = {
  ["shell.programs.lookers"] = [[
    basename bat batcat cat column comm cut diff dirname echo egrep fgrep fold grep head hexdump jq
    less ls more nl od paste printf pwd realpath rev rg sleep sort strings tac tail tree true uniq wc
  ]],
  ["shell.programs.writers"] = "chmod dd mkdir rm rmdir shred sponge tee touch trash truncate unlink",
  ["shell.programs.copiers"] = "cp install ln mv rsync",
  ["shell.programs.editors"] = "awk gawk gsed mawk nawk perl ruby sed",
  ["shell.programs.converters"] = "bzip2 dos2unix gzip iconv sd unix2dos xz yq",
  ["shell.programs.downloaders"] = "curl wget",
  ["shell.programs.patchers"] = "apply_patch applypatch patch",
  ["shell.programs.find"] = "find",
  ["shell.programs.git"] = "git",
  ["shell.powershell.launch"] = "powershell pwsh",
  ["shell.programs.wrappers"] = [[
    bash command dash env gtimeout nice nohup setsid sh stdbuf sudo time timeout xargs zsh
  ]],
}
---These change no file, and show none.
local HARMLESS = [[
  [ cal cksum cmp date df du expr false file free getconf groups id lsof md5 md5sum nproc pgrep
  printenv ps readlink seq sha1sum sha256sum sha512sum shasum stat test tr type uname uptime whereis
  which whoami yes
]]
local SYSTEM_FOLDERS = {
  ["/bin/"] = true,
  ["/usr/bin/"] = true,
  ["/usr/local/bin/"] = true,
  ["/opt/homebrew/bin/"] = true,
}

---@type table<string, Program>
local known = {}
for name in HARMLESS:gmatch("%S+") do
  known[name] = function() end
end
for family, names in pairs(FAMILIES) do
  for name in names:gmatch("%S+") do
    known[name] = function(call)
      return require(family)[name](call)
    end
  end
end

---@param word string
---@return Program? program none for a project's own, such as `scripts/test`
local function find(word)
  local name, folder = Call.program_name(word), word:match("^.*[/\\]")
  return (not folder or SYSTEM_FOLDERS[folder]) and known[name] or nil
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
