local archive = require("archive.live")
local async = require("base.async")
local attempt = require("handoff.attempt")
local collect = require("memory.collect")
local failure = require("base.failure")
local model = require("model")
local operations = require("operation")
local parent = require("handoff.parent")
local new_state_home = dofile("tests/lua/workspace/state_home.lua")
local projects = require("project")
local spend = require("model.spend")
local versions = require("workspace.reads.versions")

describe("a host with no abilities", function()
  local scratch, project, session

  local function failure_of(action, ...)
    local ok, problem = failure.try(async.block_on, action, ...)
    assert.is_false(ok)
    assert.equal("failure", problem.kind)
    return problem.message
  end

  before_each(function()
    scratch = new_state_home()
    project = projects.open(scratch.path)
    session = { id = "one", host = {} }
    function session.project()
      return project
    end
  end)

  after_each(function()
    scratch.remove()
  end)

  it("has no route, and a call through it fails before anything is spent", function()
    assert.is_nil(model.route(project, session))
    local route = model.with_limits(session, { provider = "p", model = "m" })
    local call = { session = session, purpose = "memory", route = route, system = "", prompt = "?" }
    assert.matches("cannot call a model", failure_of(model.complete, project, call))
    assert.equal(0, spend.today(project).calls)
  end)

  it("gives the archive and the memory a reason", function()
    assert.matches("cannot show a session's conversation", failure_of(archive.write, session))
    assert.matches("cannot show a session's conversation", failure_of(collect, session))
  end)

  it("refuses a handoff to a person, and is idle after a turn", function()
    local asked = attempt.run(session, { automatic = false, seq = -1 }, error)
    assert.equal("refused", asked.outcome)
    assert.matches("this host lacks a way to", asked.reason)
    assert.equal("idle", attempt.run(session, { automatic = true, seq = 1 }, error).outcome)
    assert.same({ subagents = "unknown" }, parent.subagents(session))
  end)

  it("leaves a remote file unexamined", function()
    local found = async.block_on(versions.of_remote, session, { "far.txt" }, project.settings, 0)
    assert.same({}, found)
  end)

  it("says that it cannot save a setting", function()
    local call = { project = project, session = session, by_person = true }
    local said = failure_of(operations.call, "handoff configure", { change = "off" }, call)
    assert.matches("this host cannot save settings", said)
  end)
end)
