-- Brings the clone's skills to a session's checkout, and from there to a host with hooks: by links
-- if it reads another folder, and otherwise by describing them.
local Knowledge = require("session.knowledge")
local async = require("base.async")
local digest = require("core.digest")
local errors = require("project.errors")
local events = require("session.events")
local failure = require("base.failure")
local homes = require("skills.homes")
local hosts = require("hosts")
local inherited = require("session.inherited")
local job = require("base.job")
local library = require("skills.library")
local switch = require("place.switch")
local tuning = require("policy.tuning")

local reach = { knowledge = Knowledge.new("skill-listings") }

---How the skills' files stood at the turn's start. A look at each is too much for every tool call.
---@type table<Session, string>
local versions = setmetatable({}, { __mode = "k" })

---@type table<Session, Future> settles once its checkout has the skills of the others
local first_shares = setmetatable({}, { __mode = "k" })

---@param session Session
---@return string?
local function folder_of(session)
  return hosts.named(session.client.host_name).skills_folder
end

---@async
---@param session Session one that is starting
---@return boolean changed the host must read its folder of skills again
function reach.link(session)
  local folder, project = folder_of(session), session:project()
  if not folder then
    return false
  end
  local ok, changed = failure.try(job.run_ahead, "skills.links", "update", project, folder)
  if not ok then
    errors.record(project, "autolearn", changed)
  end
  return ok and changed
end

---@async
---@param session Session
---@param everywhere? boolean see `sharing.update`
function reach.share(session, everywhere)
  local project = session:project()
  local is_on = events.is_on(session, "skills") and not switch.is_off(session.root)
  if is_on and not session.subagent and homes.are_several(project) then
    job.run_ahead("skills.sharing", "update", project, everywhere)
  end
end

---@async
---@param session Session
function reach.open(session)
  first_shares[session] = async.start(reach.share, session, true)
  first_shares[session]:get()
end

---@async
---@param session Session
function reach.look_again(session)
  reach.share(session)
  versions[session] = nil
end

---@async
---@param session Session
---@param request { maxChars: integer? }
---@return Offer?
function reach.offer(session, request)
  if first_shares[session] then
    first_shares[session]:wait()
  end
  if not request.maxChars then
    return nil
  end
  local project, record = session:project(), reach.knowledge:of(session)
  versions[session] = versions[session] or library.version(project)
  local version = versions[session]
  if version == (record.sure or { version = "" }).version then
    return nil
  elseif inherited.is_unknown_yet(session, record) then
    return nil
  end
  ---@async
  return reach.knowledge:offer(session, function(before)
    local share = tuning.skills(project).hook_share
    local order = { folder = folder_of(session), max_chars = math.floor(request.maxChars * share) }
    local told, past = before.sure and before.sure.told, inherited.hook_text(session, before)
    local part = job.run_ahead("skills.listing", "next", project, told, past, order)
    local known = { told = part.told, version = part.is_complete and version or nil }
    if part.text == "" then
      return known, nil
    end
    return known, { text = part.text, summary = "Project skills", receipt = digest.uuid() }
  end)
end

return reach
