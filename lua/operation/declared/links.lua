local failure = require("base.failure")
local tables = require("base.tables")
local text = require("base.text")

local PATH = { name = "path", type = "string", terminal = "PATH", help = "The link" }

---@type Operation
local list = {
  word = "list",
  summary = "List the links, and which are refused",
  callers = "anyone",
  work = "blocking",
  json = { links = {} },
  run = function(_, call)
    return { data = { links = require("place.link_review").list(call.project) } }
  end,
  describe = function(data)
    local lines = tables.filter_map(data.links, function(row)
      local path, target = text.quote(row.path), text.quote(row.target or "?")
      local line = ("%-9s%s -> %s"):format(row.state, path, target)
      return row.reason and ("%s\n         %s"):format(line, row.reason) or line
    end)
    return lines[1] and table.concat(lines, "\n") or "There are no links under .agents/ or .pi/."
  end,
}

---There is no --yes, since an agent that is shown a refusal would simply pass it.
---@type Operation
local approve = {
  word = "approve",
  summary = "Allow a link, for its present target; asks on a terminal",
  parameters = { PATH },
  callers = "person",
  run = function(arguments, call)
    local found, relative = require("place.link_review").find(call.project, arguments.path)
    if not call.confirm then
      failure.raise("only a person can approve a link; run this command in a terminal")
    end
    local question = "%s.\nLet Watchkeep read %s, send it to models and overwrite it?"
    local facts = found.refusal and require("place.links").describe(found.refusal)
      or found.link .. " is a link"
    if not call.confirm(question:format(facts, text.quote(assert(found.target)))) then
      return { data = { approved = {} }, failed = true }
    end
    require("place.approved_links").set(call.project, relative, found.target)
    return { data = { approved = { relative } } }
  end,
  describe = function(data)
    return data.approved[1] and "Approved, for as long as it leads there."
      or "Nothing was approved."
  end,
}

---@type Operation
local revoke = {
  word = "revoke",
  summary = "Withdraw a link's approval",
  parameters = { PATH },
  callers = "person",
  work = "blocking",
  json = { revoked = {} },
  run = function(arguments, call)
    local link = require("place.link_review").revoke(call.project, arguments.path)
    return { data = { revoked = { link } } }
  end,
  describe = function(data)
    return data.revoked[1] .. " is no longer approved."
  end,
}

---@type Operation
return {
  summary = "List the links under .agents/, and approve one",
  members = { list, approve, revoke },
  default = "list",
}
