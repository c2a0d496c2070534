-- find. Only tests of name and type, all of which must hold, are worked out.
local Call = require("shell.call")
local filepath = require("base.filepath")
local globs = require("shell.globs")
local programs = require("shell.programs")
local tables = require("base.tables")
local uv = require("luv")

local TYPES = { f = "file", d = "directory", l = "link" }
local WRITING =
  tables.set({ "-fls", "-fprint", "-fprint0", "-fprintf", "-ok", "-okdir", "-execdir" })
local TAKING_A_VALUE = tables.set({
  "-name",
  "-iname",
  "-path",
  "-ipath",
  "-type",
  "-maxdepth",
  "-mindepth",
  "-newer",
  "-regex",
  "-printf",
})
---The folders are searched only for these, since a search costs time.
local WORTH_A_SEARCH = tables.set({ "rm", "sed", "perl", "truncate", "mv", "cp" })

---@class Search
---@field starts Argument[]
---@field tests (fun(word: string, kind: string): boolean)[]
---@field min_depth number
---@field max_depth number
---@field action? "delete"|Argument[]
---@field others Argument[][] commands after the first action
---@field inexact? boolean
---@field unknown? boolean

---@param search Search
---@param name string
---@param value Argument?
---@param negated boolean
local function add_test(search, name, value, negated)
  local test
  if value and name == "-type" and TYPES[value] then
    test = function(_, kind)
      return kind == TYPES[value]
    end
  elseif value and (name == "-name" or name == "-iname" or name == "-path") then
    local matches = globs.matcher(value, name == "-iname")
    test = matches
      and function(word)
        return matches(name == "-path" and word or filepath.name(word))
      end
  elseif value and value:find("^%d+$") and name:find("^%-m..depth$") then
    search[name == "-maxdepth" and "max_depth" or "min_depth"] = tonumber(value)
    return
  end
  if not test or search.action or #search.tests > 8 then
    search.inexact = true
    return
  end
  table.insert(search.tests, function(word, kind)
    return test(word, kind) ~= negated
  end)
end

---@param words Argument[]
---@return Search
local function parse(words)
  local search = { starts = {}, tests = {}, others = {}, min_depth = 0, max_depth = math.huge }
  local index, negated = 2, false
  while index <= #words and not (words[index] or ""):find("^[-(!]") do
    table.insert(search.starts, words[index])
    index = index + 1
  end
  while index <= #words do
    local word = words[index]
    index = index + 1
    if word == "-exec" or word == "-delete" then
      local command = {}
      while word == "-exec" and index <= #words do
        index = index + 1
        if words[index - 1] == ";" or (words[index - 1] == "+" and command[#command] == "{}") then
          break
        end
        table.insert(command, words[index - 1])
      end
      if search.action and word == "-exec" then
        table.insert(search.others, command)
      end
      search.unknown = search.unknown or (search.action ~= nil and word == "-delete")
      search.action = search.action or (word == "-delete" and "delete" or command)
    elseif TAKING_A_VALUE[word] then
      add_test(search, word --[[@as string]], words[index], negated)
      index = index + 1
    elseif not word or WRITING[word] then
      search.unknown, search.inexact = true, true
    elseif word ~= "!" and word ~= "-not" and word ~= "-print" and word ~= "-depth" then
      search.inexact = true
    end
    negated = (word == "!" or word == "-not") and not negated
  end
  return search
end

---@param call ShellCall
---@param search Search
---@param word string
---@param depth integer
---@param found string[] gains the matches, a folder after what it holds
---@return boolean known
local function visit(call, search, word, depth, found)
  local path = call:path(word)
  if not path or depth > 32 or call.scene:is_running_short() then
    return false
  end
  local kind = word:sub(-1) ~= "/" and uv.fs_readlink(path) and "link" or call.scene:kind(path)
  if kind == "directory" and depth < search.max_depth then
    local names = call.scene:list(path)
    if not names then
      return false
    end
    for _, name in ipairs(names) do
      if
        not visit(
          call,
          search,
          word .. (word:sub(-1) == "/" and "" or "/") .. name,
          depth + 1,
          found
        )
      then
        return false
      end
    end
  end
  local matches = kind ~= nil and depth >= search.min_depth
  for _, test in ipairs(search.tests) do
    matches = matches and test(word, kind --[[@as string]])
  end
  if matches then
    table.insert(found, word)
  end
  return true
end

---@param call ShellCall
---@param search Search
---@return string[]? found nil if they cannot be known
local function matches_of(call, search)
  local found = {}
  for _, start in ipairs(#search.starts > 0 and search.starts or { "." }) do
    if search.inexact or not start or not visit(call, search, start, 0, found) then
      return nil
    end
  end
  return found
end

---@param call ShellCall
---@param command Argument[]
---@param match Argument
local function execute(call, command, match)
  local words = {}
  for index, word in ipairs(command) do
    words[index] = word
    if word and word:find("{}", 1, true) then
      words[index] = match and #word < 256 and word:gsub("{}", (match:gsub("%%", "%%%%")))
    end
  end
  local setting =
    { cwd = call.cwd, output = call.output, conditional = true, background = call.background }
  programs.run(Call.new(call.scene, setting), words)
end

---@type Program
local function find(call)
  local search = parse(call.words)
  local action = search.action
  local found
  if action == "delete" or (action and WORTH_A_SEARCH[action[1]]) then
    found = matches_of(call, search)
  end
  if search.unknown or (action == "delete" and not found) then
    call:unknown()
    call:run_unread()
  end
  for _, match in ipairs(action and (found or { false }) or {}) do
    if call.scene:is_running_short() then
      call:unknown()
      break
    elseif action ~= "delete" then
      execute(call, action --[[@as Argument[] ]], match)
    elseif match then
      call:add("delete", match, { unfollowed = true })
      call.scene.unsettled = true -- a folder goes only if it is empty
    end
  end
  for _, command in ipairs(search.others) do
    execute(call, command, false)
  end
end

return { find = find }
