-- Reads the arguments of a call of git as git does. It never looks at the disk.
local OPTIONS = require("workspace.discards.options")
local filepath = require("base.filepath")
local tables = require("base.tables")
local text = require("base.text")

---@alias GitWord string|false false if it cannot be known

---@class GitInvocation
---@field subcommand GitWord
---@field words GitWord[] those after it
---@field cwd? string absent if it, or the repository, cannot be known
---@field config table<string, string> from `-c`
---@field magic table<string, true> for every pathspec

---@class GitArguments
---@field given table<string, integer> how often each option was given, by its long name if it has one
---@field denied table<string, true> those given with `no-`
---@field values table<string, GitWord[]>
---@field last string[] the options, in their order
---@field operands GitWord[]
---@field dashes? integer how many of them stood before `--`

---@alias GitOption { name: string, value: ""|"="|"?" }

local arguments = {}

local HARMLESS = tables.set({
  "-p",
  "--paginate",
  "-P",
  "--no-pager",
  "--no-replace-objects",
  "--no-lazy-fetch",
  "--no-optional-locks",
  "--no-advice",
})
local MAGIC = {
  ["--literal-pathspecs"] = "literal",
  ["--glob-pathspecs"] = "glob",
  ["--noglob-pathspecs"] = "noglob",
  ["--icase-pathspecs"] = "icase",
}
local WITH_VALUE =
  tables.set({ "-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env" })

---@param cwd string?
---@param folder GitWord?
---@return string?
local function enter(cwd, folder)
  if not folder or not (cwd or filepath.is_absolute(filepath.with_slashes(folder))) then
    return nil
  end
  return filepath.normalise(filepath.resolve(cwd or "/", folder))
end

---@param program ProgramCall
---@return GitInvocation? call nil unless it is git with a subcommand
function arguments.call(program)
  if program.name ~= "git" then
    return nil
  end
  local words, at = program.arguments, 1
  local call, elsewhere = { cwd = program.cwd, config = {}, magic = {} }, false
  while
    words[at] and text.starts_with(words[at] --[[@as string]], "-")
  do
    local option, value = words[at], words[at + 1]
    if option == "-C" then
      call.cwd = enter(call.cwd, value)
    elseif option == "-c" then
      local key, equals, setting = (value or ""):match("^([^=]*)(=?)(.*)")
      call.config[key:lower()] = equals == "" and "true" or setting
    elseif MAGIC[option] then
      call.magic[MAGIC[option]] = true
    elseif not HARMLESS[option] then
      elsewhere = true
    end
    at = at + (WITH_VALUE[option] and 2 or 1)
  end
  if elsewhere or call.config["core.worktree"] then
    call.cwd = nil
  end
  call.subcommand, call.words = words[at], table.move(words, at + 1, #words, 1, {})
  return call.subcommand ~= nil and call or nil
end

---@param subcommand string
---@return table<string, GitOption> short, table<string, GitOption> long
local function options_of(subcommand)
  local short, long = {}, {}
  for spec in OPTIONS[subcommand]:gmatch("%S+") do
    local names, value = spec:match("^(.-)([=?]?)$")
    local option = { name = names:match("[^|]+$"), value = value }
    for name in names:gmatch("[^|]+") do
      local known = #name == 1 and short or long
      known[name] = option
    end
  end
  return short, long
end

---@param long table<string, GitOption>
---@param typed string which may be cut short
---@return GitOption? option
---@return boolean? denied
local function find_long(long, typed)
  local found = {}
  for name, option in pairs(long) do
    for spelling, denied in pairs({ [name] = false, ["no-" .. name] = true }) do
      if spelling == typed then
        return option, denied
      elseif text.starts_with(spelling, typed) then
        table.insert(found, { option, denied })
      end
    end
  end
  if #found == 1 then
    return found[1][1], found[1][2]
  end
  return nil
end

---@param call GitInvocation of a subcommand whose options are listed
---@return GitArguments? arguments nil if an option is unknown or lacks its value
local function parse(call)
  local short, long = options_of(call.subcommand --[[@as string]])
  local parsed = { given = {}, denied = {}, values = {}, last = {}, operands = {} }
  local words, at = call.words, 0

  ---@param option GitOption
  ---@param value GitWord?
  ---@return boolean whole
  local function take(option, value)
    local name = option.name
    if option.value == "=" and not value then
      at = at + 1
      value = words[at]
    end
    parsed.given[name], parsed.denied[name] = (parsed.given[name] or 0) + 1, nil
    parsed.values[name] = tables.extend(parsed.values[name] or {}, { value })
    table.insert(parsed.last, name)
    return option.value == "?" or (option.value == "=") == (value ~= nil)
  end

  ---@param word string
  ---@return boolean understood
  local function take_long(word)
    local option, denied = find_long(long, word:match("^%-%-([^=]*)"))
    if option and denied then
      parsed.given[option.name], parsed.denied[option.name] = nil, true
      return true
    end
    return option ~= nil and take(option, word:match("=(.*)"))
  end

  ---@param word string
  ---@return boolean understood
  local function take_bundle(word)
    for place = 2, #word do
      local option = short[word:sub(place, place)]
      if not option then
        return false
      elseif option.value ~= "" then
        return take(option, word:match(".+", place + 1))
      end
      take(option)
    end
    return true
  end

  while at < #words do
    at = at + 1
    local word = words[at]
    if parsed.dashes or not word or not word:find("^%-.") then
      table.insert(parsed.operands, word)
    elseif word == "--" then
      parsed.dashes = #parsed.operands
    elseif not (word:find("^%-%-") and take_long or take_bundle)(word) then
      return nil
    end
  end
  return parsed
end

---@param parsed GitArguments
---@param name string
---@return GitWord? value the last that the option was given
function arguments.value(parsed, name)
  local values = parsed.given[name] and parsed.values[name] or {}
  return values[#values]
end

---@param parsed GitArguments
---@param names string[] options that override each other
---@return string? name of the one in force
function arguments.choice(parsed, names)
  local among, chosen = tables.set(names), nil
  for _, name in ipairs(parsed.last) do
    chosen = among[name] and parsed.given[name] and name or chosen
  end
  return chosen
end

---@param parsed GitArguments
---@param count integer
---@return GitWord[] operands but for the first `count`
function arguments.after(parsed, count)
  return table.move(parsed.operands, count + 1, #parsed.operands, 1, {})
end

---@param call GitInvocation
---@return GitArguments? parsed nil if the command line does not tell what it does to which files
function arguments.understand(call)
  local parsed = OPTIONS[call.subcommand] and call.cwd and parse(call)
  if not parsed then
    return nil
  end
  local given = parsed.given
  local chooses_elsewhere = given.patch
    or given.interactive
    or given["pathspec-from-file"]
    or given.stdin
  return not chooses_elsewhere and parsed or nil
end

return arguments
