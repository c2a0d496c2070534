-- What a revision on git's command line names: the common forms of gitrevisions(7).
local fs = require("base.fs")

local revisions = {}

local MOST_HOPS = 5 -- as in git
local MOST_GENERATIONS = 1000
local REF_FORMS =
  { "%s", "refs/%s", "refs/tags/%s", "refs/heads/%s", "refs/remotes/%s", "refs/remotes/%s/HEAD" }

---@param repository GitRepository
---@param name string in full
---@return string? id
local function follow(repository, name)
  for _ = 1, MOST_HOPS do
    local id, target = repository:ref(name)
    if not target then
      return id
    end
    name = target
  end
  return nil
end

---@param repository GitRepository
---@param name string
---@return string? id or the start of one
local function look_up(repository, name)
  if name == "FETCH_HEAD" then
    return revisions.noted_in(repository, name) -- it has a line for each branch, unlike a ref
  end
  for _, form in ipairs(REF_FORMS) do
    local id = follow(repository, form:format(name == "@" and "HEAD" or name))
    if id then
      return id
    end
  end
  return name:find("^%x+$") and name:lower() or nil
end

---@param repository GitRepository
---@param id string?
---@return string? content of the commit that it is, or is a tag of
local function commit_at(repository, id)
  for _ = 1, MOST_HOPS do
    local content, kind = repository:object(id or "")
    if not content or kind ~= "tag" then
      return kind == "commit" and content or nil
    end
    id = content:match("^object (%x+)")
  end
  return nil
end

---@param commit string
---@param number integer
---@return string? id
local function parent_of(commit, number)
  local parents = {}
  for id in (commit:match("^(.-)\nauthor ") or ""):gmatch("\nparent (%x+)") do
    table.insert(parents, id)
  end
  return parents[number]
end

---@param repository GitRepository
---@param revision string
---@return string? tree its commit's
---@return boolean? unknown it is of a form that is not followed here, and may well exist
function revisions.tree(repository, revision)
  local name, steps = revision:match("^([^~^]*)(.*)")
  if revision == "-" or revision:find("[@^]{") or revision:find("[^./]%.%.%.") then
    return nil, true
  elseif name:find("[%c :?*[\\]") or name:find("^[./]") or steps:find("[^~^%d]") then
    return nil, false
  end
  local commit = commit_at(repository, look_up(repository, name))
  for sign, digits in steps:gmatch("([~^])(%d*)") do
    local number = tonumber(digits) or 1
    if number > MOST_GENERATIONS then
      return nil, true
    end
    for _ = 1, sign == "~" and number or math.min(number, 1) do
      commit = commit and commit_at(repository, parent_of(commit, sign == "~" and 1 or number))
    end
  end
  return commit and commit:match("^tree (%x+)"), false
end

---@param repository GitRepository
---@param name string
---@return boolean
function revisions.is_branch(repository, name)
  return follow(repository, "refs/heads/" .. name) ~= nil
end

---The branch of a remote that `git checkout NAME` would start a local one from.
---@param checkout WorkingTree
---@param name string
---@return string? ref
function revisions.remote_branch(checkout, name)
  local found = {}
  for key in pairs(checkout.config) do
    local remote = key:match("^remote%.(.+)%.fetch$")
    local ref = remote and ("refs/remotes/%s/%s"):format(remote, name)
    if ref and follow(checkout.repository, ref) then
      if remote == checkout.config["checkout.defaultremote"] then
        return ref
      end
      table.insert(found, ref)
    end
  end
  return #found == 1 and found[1] or nil
end

---@param repository GitRepository
---@param file string in its own git folder, such as "rebase-merge/orig-head"
---@return string? id that the file starts with
function revisions.noted_in(repository, file)
  return (fs.read(repository:folders() .. "/" .. file) or ""):match("^%x+")
end

return revisions
