-- Errors meant for a person. Anything else that is thrown is a bug, and carries a traceback.

---@class Failure
---@field message string what went wrong, and what to do about it
---@field kind "failure"|"usage"|"bug"
local Failure = {}

---@return string
function Failure:__tostring()
  return self.message
end

local failure = {}

---@param kind "failure"|"usage"|"bug"
---@param message string
---@return Failure
function failure.new(kind, message)
  return setmetatable({ kind = kind, message = message }, Failure)
end

---Throws: the request was understood but cannot be carried out.
---@param format string
function failure.raise(format, ...)
  error(failure.new("failure", format:format(...)))
end

---Throws: the request itself is wrong.
---@param format string
function failure.usage(format, ...)
  error(failure.new("usage", format:format(...)))
end

---Like `assert`, for `nil, message` results that a person should read.
---@generic T
---@param value T?
---@param message? string
---@return T
---@return any ...
function failure.check(value, message, ...)
  if not value then
    error(failure.new("failure", tostring(message)))
  end
  return value, message, ...
end

---@param thrown any
---@return Failure
local function classify(thrown)
  if getmetatable(thrown) == Failure then
    return thrown
  end
  return failure.new("bug", debug.traceback(tostring(thrown), 2))
end

---Like `pcall`, but the error is always a `Failure`.
---@param action function
---@return boolean ok
---@return any ... the results, or the Failure
function failure.try(action, ...)
  return xpcall(action, classify, ...)
end

return failure
