-- The one way to run an operation, for every front: named arguments go in, and data comes out.
local catalog = require("operation.catalog")
local failure = require("base.failure")
local params = require("base.params")
local tables = require("base.tables")

---Who calls, and where. An operation that runs as a job gets only `project` and `session_id`.
---@class Call
---@field project Project
---@field by_person? boolean
---@field session? Session
---@field client? Client one that calls without a session
---@field caller? ToolCaller whose call it is, where the front knows that but has no session open
---@field named_root? string the project's, if the caller named it
---@field session_id? string filled in here
---@field view? View none for a front that takes the data alone
---@field styled? boolean the text may hold terminal codes; all else in it must then be printable
---@field confirm? fun(question: string): boolean if the person can be asked
---@field show? fun(text: string) if they can be shown something before the outcome
---@field progress? fun(line: string) replaces the line before; "" clears it
---@field read_input? fun(max_bytes: integer): string what was piped in

local operations = {}

---@param operation Operation
---@param call Call
---@return string? refusal
local function refusal_of(operation, call)
  if operation.callers ~= "anyone" and not call.by_person then
    return ("Only a person can run `%s`; ask them to."):format(operation.name)
  elseif operation.needs_session and not call.session then
    return ("`%s` works on a session; run it in one."):format(operation.name)
  end
  return nil
end

---@param operation Operation
---@param given table<string, any>
---@param view View?
---@return table<string, any> arguments with the view's defaults
local function check_arguments(operation, given, view)
  local types, defaults = {}, {}
  for _, parameter in ipairs(operation.parameters or {}) do
    types[parameter.name] = parameter.type
    defaults[parameter.name] = parameter.default and parameter.default[view]
  end
  params.check(types, given)
  for name, value in pairs(given) do
    if not types[name] then
      failure.usage("`%s` has no parameter %s", operation.name, name)
    end
    for _, item in ipairs(types[name]:find("^list") and value or {}) do
      if type(item) ~= "string" then
        failure.usage("%s must hold only strings", name)
      end
    end
  end
  return tables.merge(defaults, given)
end

---Where the job of a blocking operation begins. The caller has been checked by then.
---@param project Project
---@param name string
---@param arguments table<string, any>
---@param session_id string?
---@return Outcome?
function operations.run_in_job(project, name, arguments, session_id)
  return assert(catalog.find(name)).run(arguments, { project = project, session_id = session_id })
end

---@param operation Operation
---@param given table<string, any>
---@param call Call
---@return Outcome
function operations.perform(operation, given, call)
  local refusal = refusal_of(operation, call)
  failure.check(not refusal, refusal)
  local arguments = check_arguments(operation, given, call.view)
  local in_task = coroutine.isyieldable()
  call.session_id = call.session and call.session.id
  if operation.work == "blocking" and in_task then
    local job = require("base.job")
    return job.run(
      "operation",
      "run_in_job",
      call.project,
      operation.name,
      arguments,
      call.session_id
    )
  elseif operation.work == "waiting" and not in_task then
    return require("base.async").block_on(operation.run, arguments, call)
  end
  return operation.run(arguments, call) or { data = {} }
end

---@param name string such as "memory add"
---@param arguments table<string, any>
---@param call Call
---@return Outcome
function operations.call(name, arguments, call)
  local operation = catalog.find(name)
  if not operation then
    error(failure.new("usage", ("There is no operation `%s`."):format(name)))
  end
  return operations.perform(operation, arguments, call)
end

---What this caller may call, as plain data.
---@param call Call
---@return { name: string, summary: string, parameters: Parameter[] }[]
function operations.list(call)
  return tables.filter_map(catalog.all(), function(operation)
    if refusal_of(operation, call) then
      return nil
    end
    local parameters = tables.filter_map(operation.parameters or {}, function(parameter)
      return { name = parameter.name, type = parameter.type, help = parameter.help }
    end)
    return { name = operation.name, summary = operation.summary, parameters = parameters }
  end)
end

---@param operation Operation
---@param outcome Outcome
---@param call Call
---@return string text
---@return string[]? complaints
function operations.describe(operation, outcome, call)
  if operation.describe then
    return operation.describe(outcome.data, call, outcome.extra)
  end
  return outcome.data.text or ""
end

return operations
