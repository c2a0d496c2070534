-- The tool calls in the JavaScript that a model gives to Codex's `exec`. The script is not run, so a
-- call counts once for each place where it is written, and only literal arguments are known.
local json = require("base.json")
local todos = require("hosts.todos")
local tools = require("hosts.codex.tools")

local script = {}

local COMMENT_ENDS = { ["//"] = "\n", ["/*"] = "*/" }
local ESCAPES = { n = "\n", t = "\t", r = "\r" }

---@param source string
---@param opening integer where a string's quote is
---@return integer closing
local function end_of_string(source, opening)
  local quote = source:sub(opening, opening)
  local stops = quote == "`" and "[\\`]" or "[\\\n" .. quote .. "]"
  local at = source:find(stops, opening + 1)
  while at and source:sub(at, at) == "\\" do
    at = source:find(stops, at + 2)
  end
  return at or #source
end

---@param source string
---@param opening integer where a string's quote is
---@return string
local function literal_at(source, opening)
  local literal = source:sub(opening + 1, end_of_string(source, opening) - 1)
  return (literal:gsub("\\(.)", function(escaped)
    return ESCAPES[escaped] or escaped
  end))
end

---@param source string
---@return { name: string, first: integer }[] sites `first` is where the arguments start
local function call_sites(source)
  local sites, at = {}, source:find("[\"'`/.]")
  while at do
    local comment_end = COMMENT_ENDS[source:sub(at, at + 1)]
    if comment_end then
      at = select(2, source:find(comment_end, at + 2, true)) or #source
    elseif source:find("^[\"'`]", at) then
      at = end_of_string(source, at)
    elseif at > #"tools" and source:find("^%f[%w_]tools%.", at - #"tools") then
      local name, first = source:match("^([%w_]+)%s*%(()", at + 1)
      table.insert(sites, name and { name = name, first = first })
    end
    at = source:find("[\"'`/.]", at + 1)
  end
  return sites
end

---@param source string from a call's arguments on
---@return table? arguments if they are an object in JSON's spelling
local function json_arguments(source)
  local at = source:find('[")]')
  while at and source:sub(at, at) == '"' do
    at = source:find('[")]', end_of_string(source, at) + 1)
  end
  local arguments = at and json.decode(source:sub(1, at - 1))
  return type(arguments) == "table" and arguments or nil
end

---@param source string from a call's arguments on
---@return string? command
local function literal_command(source)
  local opening = source:match("^%s*{%s*cmd%s*:%s*()[\"'`]")
  if not opening then
    return nil
  end
  return literal_at(source, opening)
end

---The steps of the last plan that a script writes out, in either order of their two keys.
---@param source string JavaScript
---@return table[]? items nil if it has none
local function written_out(source)
  local items, item = nil, {}
  for _, field in ipairs(script.fields(source)) do
    local key, value = field.key, field.text
    if key == "plan" then
      item = { starts_plan = true }
    elseif (key == "step" or key == "status") and value then
      item[key] = value
    end
    if item.step and item.status then
      items = not item.starts_plan and items or {}
      table.insert(items, item)
      item = {}
    end
  end
  return items
end

---Adds what can be told of a call whose arguments are not in JSON's spelling.
---@param call ToolCall
---@param written string from its arguments on
---@param source string the whole script
local function complete(call, written, source)
  if call.kind == "todo" then
    call.todos = call.todos or todos.stated(written_out(written) or written_out(source), "step")
  elseif call.kind == "shell" then
    local opening = written:match("[{,]%s*workdir%s*:%s*()[\"']")
    call.folder = call.folder or opening and literal_at(written, opening)
  elseif call.name == "write_stdin" then
    local opening = written:match("[{,]%s*chars%s*:%s*()[\"']")
    call.arguments.chars = call.arguments.chars or opening and literal_at(written, opening)
    call.job = call.job or written:match("^%s*{%s*session_id%s*:%s*(%d+)")
  end
  call.has_inner = call.kind == "shell" or call.name == "write_stdin" or nil
end

---Patches are left out, since Codex logs the files that each one really changed.
---@param source string
---@return ToolCall[] calls one whose arguments are computed has the whole `script` in their place
function script.calls(source)
  local sites, calls, has_script = call_sites(source), {}, false
  if not sites[1] then
    return { tools.call("exec", { script = source }) }
  end
  for index, site in ipairs(sites) do
    if site.name ~= "apply_patch" then
      local written = source:sub(site.first, sites[index + 1] and sites[index + 1].first)
      local command = literal_command(written)
      local call = tools.call(site.name, json_arguments(written) or { cmd = command })
      if not next(call.arguments) and (call.kind == "todo" or not has_script) then
        call.arguments.script, has_script = source, true
      end
      complete(call, written, source)
      table.insert(calls, call)
    end
  end
  return calls
end

---The keys of all the objects that a script writes out, in its order.
---@param source string
---@return { key: string, text: string? }[] fields with a value that is a string literal
function script.fields(source)
  local fields, at = {}, source:find("[\"'`/%a]")
  while at do
    local comment_end = COMMENT_ENDS[source:sub(at, at + 1)]
    local word = source:match("^[%w_]*", at)
    local last
    if comment_end then
      last = select(2, source:find(comment_end, at + 2, true)) or #source
    elseif source:find("^[\"'`]", at) then
      word, last = literal_at(source, at), end_of_string(source, at)
    else
      last = at + math.max(0, #word - 1)
    end
    local value = source:match("^%s*:%s*()", last + 1)
    if value then
      local is_literal = source:find("^[\"'`]", value)
      table.insert(fields, { key = word, text = is_literal and literal_at(source, value) or nil })
    end
    at = source:find("[\"'`/%a]", last + 1)
  end
  return fields
end

return script
