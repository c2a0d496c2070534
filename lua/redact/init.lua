-- Redaction of all that is derived from a session or a file. Redact first, cut afterwards:
-- half a secret no longer matches.
local secrets = require("redact.secrets")

local redact = {}

---Why the team's own patterns cannot be applied just now, if so. Callers then fail closed.
---@param _project Project
---@return string? reason
function redact.blocked(_project)
  return nil
end

---@param _project Project
---@param source string
---@return string redacted
---@return string? reason set when the team's own patterns could not be applied
function redact.text(_project, source)
  return secrets.redact(source)
end

return redact
