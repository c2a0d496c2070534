local async = require("base.async")
local failure = require("base.failure")
local fs = require("base.fs")
local sample = require("operation.self_test.sample")
local uv = require("luv")
local watch = require("core.watch")

local EVENT_MS = 10000

---Each step does one thing or several, and then the watcher must report just what it expects.
---@type { name: string, write?: table<string, string>, rename?: string[], remove?: string, expect: string }[]
local STEPS = {
  { name = "a new file", write = { ["mint.txt"] = "mint" }, expect = "created mint.txt" },
  { name = "a write", write = { ["plants.txt"] = "basil, sage" }, expect = "modified plants.txt" },
  {
    name = "a write in a nested folder",
    write = { ["beds/north/soil.txt"] = "sandy loam" },
    expect = "modified beds/north/soil.txt",
  },
  {
    name = "a rename",
    rename = { "mint.txt", "beds/mint.txt" },
    expect = "created beds/mint.txt, deleted mint.txt",
  },
  {
    name = "a save by renaming",
    write = { ["plants.new"] = "basil, sage, dill" },
    rename = { "plants.new", "plants.txt" },
    expect = "modified plants.txt",
  },
  { name = "new folders", write = { ["a/b/c.txt"] = "c" }, expect = "created a/b/c.txt" },
  { name = "a write in them", write = { ["a/b/c.txt"] = "cc" }, expect = "modified a/b/c.txt" },
  {
    name = "a folder's rename",
    rename = { "a", "z" },
    expect = "created z/b/c.txt, deleted a/b/c.txt",
  },
  {
    name = "a name outside ASCII",
    write = { ["香草/罗勒🌱.txt"] = "basil" },
    expect = "created 香草/罗勒🌱.txt",
  },
  {
    name = "writes that git ignores, and one that it does not",
    write = { ["build/out.txt"] = "out", ["beds/run.log"] = "run", ["keep.log"] = "keep" },
    expect = "created keep.log",
  },
  { name = "a deletion", remove = "plants.txt", expect = "deleted plants.txt" },
  { name = "a folder's deletion", remove = "z/b", expect = "deleted z/b/c.txt" },
}

---@async
---@param watcher Watcher
---@return integer revision
local function sync(watcher)
  return async.await(function(resume)
    local revision = watcher:sync(resume)
    if revision then
      resume(revision)
    end
  end)
end

---@param changes WatchChanges[]
---@return string
local function spelt(changes)
  local words = {}
  for _, alike in ipairs(changes) do
    for _, path in ipairs(alike.paths) do
      table.insert(words, alike.action .. " " .. path)
    end
  end
  table.sort(words)
  return words[1] and table.concat(words, ", ") or "nothing"
end

---@async
---@param watcher Watcher
---@param root string
local function take_steps(watcher, root)
  local revision = sync(watcher)
  for _, step in ipairs(STEPS) do
    for name, content in pairs(step.write or {}) do
      sample.write(root .. "/" .. name, content)
    end
    if step.rename then
      failure.check(uv.fs_rename(root .. "/" .. step.rename[1], root .. "/" .. step.rename[2]))
    end
    if step.remove then
      failure.check(fs.remove(root .. "/" .. step.remove))
    end
    local now = sync(watcher)
    local seen = spelt(watcher:since(revision))
    if seen ~= step.expect then
      failure.raise("after %s it reported %s, not %s", step.name, seen, step.expect)
    end
    revision = now
  end
end

---@type Trial
return function(folder)
  local root = sample.repository(folder)
  sample.write(root .. "/.gitignore", "build/\n*.log\n!keep.log\n")
  sample.write(root .. "/beds/north/soil.txt", "loam")
  local changed = async.future()
  local watcher = failure.check(watch.open(root, {
    skip = { ".git" },
    gitignore = true,
    on_change = function()
      changed:settle(true)
    end,
  }))
  local _ <close> = async.finally(function()
    watcher:close()
  end)
  take_steps(watcher, root)

  local status = watcher:status()
  local detail = ("saw %d kinds of change, by %s"):format(#STEPS, status.backend)
  if status.scanned > 0 then
    local problem = "The watcher polls %d of %d folders here (%s)"
    return detail,
      {
        problem = problem:format(status.scanned, status.directories, status.scan_reason),
        remedy = "Notices are still exact, but each check takes longer in a large project.",
      }
  end
  changed = async.future()
  sample.write(root .. "/unasked.txt", "thyme")
  failure.check(changed:wait(EVENT_MS), "no event told of a new file")
  return detail .. ", with no polling"
end
