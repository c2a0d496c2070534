local catalog = require("operation.catalog")
local clock = require("base.clock")
local failure = require("base.failure")
local filepath = require("base.filepath")
local tables = require("base.tables")
local text = require("base.text")

local RESTORED = {
  created = "Restored %s.",
  modified = "Restored %s. What it replaced is now its newest copy, so --restore undoes this.",
  unchanged = "%s has that content already.",
}

---@param root string
---@param copy KeptCopy
---@param number integer among those of its path, from the newest
---@return table
local function as_data(root, copy, number)
  return {
    path = require("place.typed_path").shown(root, copy.path),
    copy = number,
    time = clock.iso(copy.time),
    bytes = copy.bytes,
    host = copy.host,
    session = copy.session,
  }
end

---@param root string
---@param found KeptCopy[]
---@return Outcome
local function list(root, found)
  local counts = {}
  local rows = tables.filter_map(found, function(copy)
    counts[copy.path] = (counts[copy.path] or 0) + 1
    return as_data(root, copy, counts[copy.path])
  end)
  return { data = { copies = rows }, extra = {} }
end

---@param project Project
---@param own KeptCopy[] of one file
---@param arguments { copy: integer?, restore: boolean? }
---@return Outcome
local function give_back(project, own, arguments)
  local recovery, number = require("workspace.copies.recovery"), arguments.copy or 1
  local copy = own[number]
    or failure.raise("%s has only %s", own[1].path, text.count(#own, "copy", "copies"))
  local data = as_data(project.root, copy, number)
  if arguments.restore then
    local action = recovery.restore(project, copy)
    data.restored = true
    return { data = data, extra = { action = action or "unchanged" } }
  end
  return { data = data, bytes = recovery.content(copy), extra = {} }
end

---A link's own copies, from when it was a file, come before those of what it leads to. Last come
---those from before a folder above it became a link.
---@param root string
---@param typed string
---@return string scope
---@return KeptCopy[] whole
---@return KeptCopy[] damaged
local function find(root, typed)
  local recovery = require("workspace.copies.recovery")
  local place =
    require("workspace.copies").place_of(require("place.typed_path").resolve(root, typed))
  local scopes = { place, require("base.fs").destination(place) }
  local as_spelt = filepath.normalise(filepath.absolute(filepath.from_argument(typed)))
  if filepath.within(as_spelt, root) then
    table.insert(scopes, as_spelt)
  end
  for _, scope in ipairs(scopes) do
    local whole, damaged = recovery.find(scope)
    if whole[1] or damaged[1] then
      return scope, whole, damaged
    end
  end
  return place, {}, {}
end

---Notices and lists name a file from the root, which need not be the current folder.
---@param root string
---@param typed string
---@return string
local function advice(root, typed)
  local from_root = filepath.normalise(filepath.resolve(root, filepath.from_argument(typed)))
  if require("workspace.copies.recovery").find(from_root)[1] then
    return "for the one at the project's root, name it as " .. text.quote(from_root)
  end
  return "`watchkeep recover` lists what can be recovered"
end

---@param arguments { path: string?, copy: integer?, restore: boolean? }
---@param project Project
---@return Outcome
---@return KeptCopy[] damaged
local function recover(arguments, project)
  local scope, found, damaged = find(project.root, arguments.path or project.root)
  local own = tables.filter(found, function(copy)
    return copy.path == scope
  end)
  if own[1] then
    return give_back(project, own, arguments), damaged
  elseif arguments.path and not found[1] then
    local lack = damaged[1] and "the copy of %s is damaged" or "no copy of %s is kept"
    failure.raise(lack .. "; %s", scope, advice(project.root, arguments.path))
  elseif arguments.restore or arguments.copy then
    failure.usage("name one file; `watchkeep recover` lists what can be recovered")
  end
  return list(project.root, found), damaged
end

---@param row table from `as_data`
---@return string
local function describe_row(row)
  local cause = "a restore"
  if row.session then
    cause = text.trim(("%s session %s"):format(row.host or "", row.session))
  end
  local size, path = text.count(row.bytes, "byte"), text.quote(row.path)
  return ("%s  %s  copy %d, %s, before %s"):format(
    row.time,
    path,
    row.copy,
    size,
    text.escape(cause)
  )
end

---@type Operation
return {
  summary = "Print a file's version that was last overwritten unseen, or put it back",
  details = "Prints it byte for byte. With no PATH, or a folder, lists what can be recovered.",
  parameters = {
    { name = "path", type = "string?", terminal = "[PATH]", help = "The file" },
    catalog.flag("restore", "Put it back, and keep a copy of what it replaces"),
    {
      name = "copy",
      type = "integer?",
      terminal = "--copy N",
      help = "Take the Nth newest copy (default: 1)",
      parse = catalog.parse_count,
    },
  },
  -- A copy is not redacted, and a restore writes: an agent has both only within its shell's rights.
  callers = "person",
  work = "blocking",
  json = {},
  run = function(arguments, call)
    if arguments.copy and arguments.copy < 1 then
      failure.usage("--copy takes a whole number from 1 up")
    end
    local outcome, damaged = recover(arguments, call.project)
    outcome.extra.damaged = #damaged
    if outcome.bytes and call.view ~= "terminal" then
      local is_text = utf8.len(outcome.bytes) ~= nil
      outcome.data.encoding = is_text and "utf8" or "base64"
      outcome.data.content = is_text and outcome.bytes
        or require("base.base64").encode(outcome.bytes)
    end
    return outcome
  end,
  describe = function(data, _, extra)
    local complaints, said = {}, ""
    if extra.damaged > 0 then
      complaints[1] = ("Passed over as damaged: %s."):format(
        text.count(extra.damaged, "copy", "copies")
      )
    end
    if data.restored then
      said = RESTORED[extra.action]:format(text.quote(data.path))
    elseif data.copies then
      local lines = tables.filter_map(data.copies, describe_row)
      said = lines[1] and table.concat(lines, "\n") or "There is nothing to recover."
    end
    return said, complaints
  end,
}
