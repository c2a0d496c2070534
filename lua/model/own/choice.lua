-- The model that the user has chosen. It has a file of its own, outside the layers of settings, so
-- that no project, script or host can name an endpoint, a key's variable or a command.
local address = require("model.own.address")
local checkout = require("place.checkout")
local document = require("document")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local hosts = require("hosts")
local json = require("base.json")
local spelling = require("base.spelling")
local tables = require("base.tables")
local text = require("base.text")
local user = require("place.user")

---It has an endpoint or a command.
---@class ModelChoice
---@field endpoint? string
---@field command? string the name of a host that lends its model
---@field model? string
---@field keyVariable? string
---@field api? "openai"|"anthropic"
---@field window? integer

local choice = {}

local MAX_BYTES = 64 * 1024
local KEYS = { "api", "command", "endpoint", "keyVariable", "model", "window" }
local LEAST_WINDOW, MOST_WINDOW = 2048, 100000000
local LEAST_KEY_CHARS = 24

---@return string
function choice.path()
  return user.config_dir() .. "/model.json"
end

---@return table<string, Host> hosts those whose command lends a model, by name
function choice.lenders()
  local lenders = tables.filter(hosts.all(), function(host)
    return host.lender
  end)
  return tables.by_key(lenders, "name")
end

---@param name string
---@return boolean false also for a key, as when a shell has expanded `$NAME`
local function is_variable(name)
  local is_random = #name >= LEAST_KEY_CHARS and name:find("%l") and name:find("%d")
  return name:find("^[%a_][%w_]*$") ~= nil and not is_random
end

---@param chosen table
local function check_types(chosen)
  for key, value in pairs(chosen) do
    if not tables.set(KEYS)[key] then
      local near = spelling.nearest(tostring(key), KEYS)
      local known = near and "did you mean " .. near .. "?" or "use " .. table.concat(KEYS, ", ")
      failure.usage("%s means nothing here; %s", text.quote(tostring(key)), known)
    elseif key == "window" then
      if math.type(value) ~= "integer" or value < LEAST_WINDOW or value > MOST_WINDOW then
        failure.usage(
          "the window must be a number of tokens from %d to %d",
          LEAST_WINDOW,
          MOST_WINDOW
        )
      end
    elseif type(value) ~= "string" or text.is_blank(value) or text.trim(value):find("%c") then
      failure.usage("%s must be one line of text", key)
    end
  end
end

---@param chosen ModelChoice
local function check_endpoint(chosen)
  if chosen.api and chosen.api ~= "openai" and chosen.api ~= "anthropic" then
    failure.usage("the API must be openai or anthropic")
  end
  address.read(chosen.endpoint, chosen.api)
  if not chosen.model then
    failure.usage("an endpoint needs the name of a model")
  elseif chosen.keyVariable and not is_variable(chosen.keyVariable) then
    failure.usage("name the key's variable, such as OPENAI_API_KEY: no $, and not the key itself")
  end
end

---@param chosen ModelChoice
local function check_command(chosen)
  if not choice.lenders()[chosen.command] then
    local names = table.concat(tables.sorted_keys(choice.lenders()), " or ")
    failure.usage("the only command that can lend a model is %s; for any other, give a URL", names)
  elseif chosen.keyVariable or chosen.api then
    failure.usage("%s signs in by itself, so it takes no key's variable or API", chosen.command)
  end
end

---Throws a usage failure that names what is wrong.
---@param given table
---@return ModelChoice
function choice.checked(given)
  check_types(given)
  local chosen = {}
  for key, value in pairs(given) do
    chosen[key] = type(value) == "string" and text.trim(value) or value
  end
  chosen.api = chosen.api and chosen.api:lower()
  if (chosen.endpoint == nil) == (chosen.command == nil) then
    failure.usage("name either an endpoint or a command")
  elseif chosen.endpoint then
    check_endpoint(chosen)
  else
    check_command(chosen)
  end
  return chosen
end

---@param content string
---@return ModelChoice
local function parse(content)
  return choice.checked(document.parse("model.json", "json", content):get({}) or {})
end

---@param project Project
---@return ModelChoice? chosen nil if there is none, or it cannot be used
---@return string? problem
function choice.read(project)
  local path = choice.path()
  local content, message, code = fs.read(path, MAX_BYTES)
  if not content then
    return nil, not fs.is_absence(code) and message or nil
  elseif checkout.came_with(project.root, filepath.parent(path)) then
    return nil, path .. " is not used, since it lies inside the project"
  end
  if text.is_blank(text.clean(content)) then
    return nil
  end
  local ok, result = failure.try(parse, content)
  if not ok then
    return nil, ("%s is not used: %s"):format(path, result.message)
  end
  return result
end

---@param chosen ModelChoice
function choice.save(chosen)
  local path = fs.real_path(choice.path()) -- it may be a link into a folder of dotfiles
  failure.check(fs.make_folder(filepath.parent(path)))
  failure.check(fs.replace(path, json.encode(chosen) .. "\n", { private = true }))
end

---@param chosen ModelChoice
---@return string
function choice.describe(chosen)
  if chosen.command then
    local label = choice.lenders()[chosen.command].label
    return ("%s, through %s's own command"):format(chosen.model or "The default model", label)
  end
  local where = address.read(chosen.endpoint, chosen.api)
  local key = chosen.keyVariable and "the key in " .. chosen.keyVariable or "no key"
  return ("%s at %s (%s API), with %s"):format(chosen.model, where.base, where.api, key)
end

return choice
