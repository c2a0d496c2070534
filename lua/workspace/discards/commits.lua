-- `git add` and `git commit`, which decide what a later call of the line can still discard.
local Rehearsal = require("workspace.discards.rehearsal")

local commits = {}

---For a call that may have made any edit safe.
---@param rehearsal Rehearsal
function commits.unknown(rehearsal)
  rehearsal:each(function(file)
    file.edit = nil
  end)
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function commits.add(rehearsal, parsed)
  local given, pathspec = parsed.given, rehearsal:pathspec(parsed.operands)
  if not pathspec or pathspec.partial or given.edit then
    return commits.unknown(rehearsal)
  elseif given.refresh or not (given.all or given.update or #parsed.operands > 0) then
    return
  end
  rehearsal.added = rehearsal.added or not given.update
  local is_excluded = rehearsal:exclusion()
  local keeps_removed = given["ignore-removal"] or parsed.denied.all
  rehearsal:each(function(file)
    if not pathspec:matches(file.name) or (keeps_removed and not file.work) then
      return
    elseif
      not file.tracked
      and (given.update or not file.work or (not given.force and is_excluded(file.name)))
    then
      return
    elseif given["intent-to-add"] then
      file.tracked = true
    else
      Rehearsal.stage(file, file.work)
    end
  end)
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function commits.commit(rehearsal, parsed)
  local given, pathspec = parsed.given, rehearsal:pathspec(parsed.operands)
  if not pathspec or pathspec.partial then
    return commits.unknown(rehearsal)
  elseif given.short or given.porcelain or given.long then
    return
  end
  local has_paths = #parsed.operands > 0
  local only_paths = given.only or (has_paths and not given.include)
  rehearsal.moved = true
  rehearsal:each(function(file)
    local is_named = (given.all or has_paths) and pathspec:matches(file.name)
    if is_named and (file.tracked or (only_paths and file.head)) then
      Rehearsal.stage(file, file.work)
    end
    if (is_named or not only_paths) and not file.sides then
      file.head = file.index
      if file.edit and file.edit.version == file.head then
        file.edit.lost_by, file.edit = nil, nil
      end
    end
  end)
  rehearsal:conclude()
end

return commits
