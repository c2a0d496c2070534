-- The built-in redaction, which always applies. Its rules are loaded when they are first needed.
local digest = require("core.digest")
local embedded = require("core.embedded")

local secrets = {}

-- What is known by its form goes first, since it has a marker of its own.
local RULES = {
  "formats",
  "web",
  "commands",
  "documents",
  "assignments",
  "code",
  "english",
  "chinese",
  "nearby",
}

---@type table<string, Scanner>
local scanners = {}

---@param modules string[]
---@return Scanner
local function scanner_of(modules)
  local sets = {}
  for index, module in ipairs(modules) do
    sets[index] = require("redact.rules." .. module)
  end
  return require("redact.scanner").new(sets)
end

---@param source string
---@param any_value? boolean also take whatever follows `token:` and the like, as suits an error's
---detail; otherwise code and prose stay readable
---@return string
function secrets.redact(source, any_value)
  scanners.usual = scanners.usual or scanner_of(RULES)
  source = scanners.usual:redact(source)
  if any_value then
    scanners.errors = scanners.errors or scanner_of({ "errors" })
    return scanners.errors:redact(source)
  end
  return source
end

---@type string?
local fingerprint

---Changes whenever the rules do.
---@return string
function secrets.fingerprint()
  if not fingerprint then
    local sources = {}
    for _, path in ipairs(embedded.paths()) do
      if path:find("^lua/redact/") then
        table.insert(sources, embedded.read(path))
      end
    end
    fingerprint = digest.sha256(table.concat(sources))
  end
  return fingerprint
end

return secrets
