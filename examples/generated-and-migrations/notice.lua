-- Puts a warning above any notice that lists a migration.

local WARNING = "WARNING: a database migration has changed. Read it before you touch the schema."

---@param facts NoticeFacts
---@param next fun(facts: NoticeFacts): NoticeAnswer
---@return NoticeAnswer?
return function(facts, next)
  for _, change in ipairs(facts.changes) do
    if wk.glob(change.path, "**/migrations/**") then
      local text = WARNING .. "\n" .. next(facts).text
      return { text = text, summary = "A migration has changed", reason = "it lists a migration" }
    end
  end
  return nil
end
