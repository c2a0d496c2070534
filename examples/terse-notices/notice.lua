-- Notices of one line a file, with no diffs. Whatever is more than a list of files, such as a
-- moved HEAD, a lost edit or a resumed session, keeps the shipped wording.

---@param facts NoticeFacts
---@return NoticeAnswer?
return function(facts)
  local more = facts.counted or facts.counted_in_shell or facts.read_later
  if more or facts.head or facts.gap or facts.reminder or facts.extra_step then
    return nil
  end
  if facts.changes[1] and facts.changes[1].lost then -- those come first
    return nil
  end
  local lines = wk.map(facts.changes, function(change)
    return ('- %s: "%s"'):format(change.action, change.path)
  end)
  return {
    text = "Changed outside your tools; re-read before use:\n" .. table.concat(lines, "\n"),
    reason = "a plain list needs few words",
  }
end
