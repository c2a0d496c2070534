-- Takes what a rewind has abandoned out of the backlog. What a pass has read already stays learned.
-- It blocks.
local files = require("memory.backlog_files")
local ledger = require("memory.ledger")
local parts = require("memory.backlog_parts")
local statements = require("memory.statements")
local task = require("memory.task")

local rewound = {}

---@param project Project
---@param session string
---@param ranges LineRange[] of positions
function rewound.retract(project, session, ranges)
  local _ <close> = ledger.lock(project)
  local folder = ledger.folder(project)
  local stored = files.read(folder, session)
  local shift = stored.shift or 0
  ---@param first integer a `seq`
  ---@param last integer
  ---@return boolean
  local function is_touched(first, last)
    for _, range in ipairs(ranges) do
      if range.first + shift <= last and first <= range.last + shift then
        return true
      end
    end
    return false
  end
  ---@param message { seq: integer }
  ---@return boolean
  local function stands(message)
    return not is_touched(message.seq, message.seq)
  end
  local kept = parts.changed(files.parts_folder(folder, session), stored.parts, function(part)
    return is_touched(part.first, part.last)
  end, function(message)
    return stands(message) and message or nil
  end)
  if parts.total(kept, "count") < parts.total(stored.parts, "count") then
    for _, range in ipairs(ranges) do
      statements.drop(project, session, range.first + shift, range.last + shift)
    end
    stored.parts, stored.opening = kept, nil
    task.keep_only(stored.task, stands)
    files.save(folder, stored)
  end
end

return rewound
