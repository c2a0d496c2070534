-- What sets up an environment inside the shell itself, and by custom leaves the folder as it is.
local Call = require("shell.call")
local tables = require("base.tables")
local text = require("base.text")

local setup_scripts = {}

local FILES = {
  "^activate$",
  "^activate%.ps1$",
  "^%.?env$",
  "^%.env%.",
  "env%.%l*sh$",
  "^%.%l*rc$",
  "profile$",
  "^nvm%.sh$",
  "^conda%.sh$",
  "^setup%.bash$",
}
local PRINTERS = tables.set({
  "brew",
  "conda",
  "direnv",
  "fnm",
  "micromamba",
  "mise",
  "opam",
  "pyenv",
  "rbenv",
  "ssh-agent",
})

---@param word Argument? what is sourced
---@return boolean
function setup_scripts.is_file(word)
  local name = word and #word < 4096 and Call.program_name((word:gsub("\\", "/"))) or ""
  return text.matches_any(name, FILES)
end

---@param word Argument? the program in `eval "$(pyenv init -)"`
---@return boolean
function setup_scripts.is_printed_by(word)
  return word and PRINTERS[Call.program_name(word)] or false
end

return setup_scripts
