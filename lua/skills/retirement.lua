-- Skills that have long gone unused: which are proposed for retirement, and the way out and back.
-- It blocks.
local bundle = require("skills.bundle")
local checkout = require("place.checkout")
local clock = require("base.clock")
local failure = require("base.failure")
local filepath = require("base.filepath")
local format = require("skills.format")
local fs = require("base.fs")
local homes = require("skills.homes")
local json = require("base.json")
local library = require("skills.library")
local policy = require("policy")
local sharing = require("skills.sharing")
local store = require("place.store")
local tables = require("base.tables")
local usage = require("skills.usage")
local uv = require("luv")

---@class RetiredSkill: Skill
---@field time string ISO
---@field root string of the home that it lay in
---@field entry string the name of its folder or file there
---@field path string where it lies now

local retirement = {}

local TEXT_KEYS = { "description", "body", "time", "root", "entry" }

---@param project Project
---@return { name: string, reason: string }[]
function retirement.proposed(project)
  local counts = usage.read(project)
  return tables.filter_map(next(counts) and library.usable(project) or {}, function(skill)
    local count = counts[skill.name]
    if not count then
      return nil
    end
    local answer = policy.preview(project, "skill_retirement", {
      name = skill.name,
      uses = count.uses,
      unused_ms = math.max(0, clock.now() - count.since),
      passed_over = count.passed_over,
      by_hand = skill.by_hand == true,
    })
    return answer.propose and { name = skill.name, reason = answer.reason } or nil
  end)
end

---@param shelf Project
---@return string
local function folder_of(shelf)
  return shelf.memory_dir .. "/retired"
end

---@param project Project
---@param name string
---@return RetiredSkill?
local function find(project, name)
  local shelf = homes.shelf(project)
  local folder = folder_of(shelf) .. "/" .. name
  local about = format.is_name(name) and store.read(shelf, folder .. "/about.json")
  local retired = json.decode(about or "")
  for _, key in ipairs(TEXT_KEYS) do
    if type(retired) ~= "table" or type(retired[key]) ~= "string" then
      return nil
    end
  end
  return tables.merge(retired, { name = name, path = folder .. "/skill" })
end

---@param project Project
---@return RetiredSkill[] by name
function retirement.all(project)
  return tables.filter_map(fs.list(folder_of(homes.shelf(project))), function(name)
    return find(project, name)
  end)
end

---@param project Project
---@param name string
---@param skill StoredSkill
---@param original StoredSkill the same, unless it is a copy
local function put_away(project, name, skill, original)
  local shelf, earlier = homes.shelf(project), find(project, name)
  if earlier then
    bundle.keep(project, name, bundle.read(earlier.path, true))
    failure.check(fs.remove(earlier.path))
  end
  local folder = folder_of(shelf) .. "/" .. name
  local entry = library.entry_of(original.home, original.path)
  local about = json.encode({
    description = skill.description,
    body = skill.body,
    time = clock.iso(),
    root = original.home.root,
    entry = filepath.name(entry),
  })
  failure.check(store.prepare(shelf, folder))
  bundle.write(folder .. "/skill", bundle.read(entry, true))
  failure.check(store.replace(shelf, folder .. "/about.json", about .. "\n"))
end

---@param project Project
---@param name string
---@return RetiredSkill
---@return string removed its folder or file
function retirement.retire(project, name)
  sharing.update(project, true)
  library.named(project, name) -- taking the lock makes files, and a wrong name must make none
  local _ <close> = homes.lock(project)
  local skill = library.named(project, name)
  failure.check(store.check(project, skill.path))
  local original = sharing.original_of(project, skill)
  put_away(project, name, skill, original)
  local retired = assert(find(project, name))
  local saved = bundle.digest(bundle.read(retired.path))
  for _, held in ipairs({ original, skill, library.holder_of(homes.shelf(project), name) }) do
    local entry = library.entry_of(held.home, held.path)
    local parts = bundle.read(entry)
    if parts[1] and bundle.digest(parts) ~= saved then
      bundle.keep(project, name, parts)
    end
    failure.check(fs.remove(entry))
  end
  return retired, library.entry_of(original.home, original.path)
end

---@param project Project
---@param retired RetiredSkill
---@return Project home where it lay, unless that has gone
local function home_for(project, retired)
  local all = { project, checkout.main(project), homes.shelf(project) }
  for _, home in ipairs(tables.extend(all, homes.linked(project))) do
    if home.root == retired.root then
      return home
    end
  end
  return homes.for_new(project)
end

---@param project Project
---@param name string
---@return string path of its folder or file
function retirement.restore(project, name)
  failure.check(format.is_name(name), format.describe_bad_name(name))
  if not find(project, name) then
    failure.raise("there is no retired skill %s; %s", name, library.choice(retirement.all(project)))
  end
  local _ <close> = homes.lock(project)
  sharing.update_locked(project, true)
  local retired = failure.check(find(project, name), name .. " has just been restored")
  failure.check(
    filepath.is_name(retired.entry),
    retired.path .. " has a damaged about.json beside it"
  )
  local home, parts = home_for(project, retired), bundle.read(retired.path, true)
  local path = home.skills_dir .. "/" .. retired.entry
  local holder = library.holder_of(home, name)
  local taken = holder and library.entry_of(home, holder.path) or uv.fs_lstat(path) and path
  failure.check(parts[1], retired.path .. " has been deleted")
  -- Git, or a restoration that was cut off, may have brought the same files back already.
  if not taken then
    failure.check(store.prepare(home, home.skills_dir))
    bundle.write(path, parts)
  elseif bundle.digest(bundle.read(taken, true)) ~= bundle.digest(parts) then
    failure.raise("%s is in the way; rename it, or copy what you need from %s", taken, retired.path)
  end
  failure.check(fs.remove(filepath.parent(retired.path)))
  usage.renew(project, name)
  sharing.update_locked(project)
  return path
end

return retirement
