-- The operations as a page or an MCP server has them: data in and data out, inside a task.
local async = require("base.async")
local failure = require("base.failure")
local fs = require("base.fs")
local json = require("base.json")
local marshal = require("core.marshal")
local operations = require("operation")
local projects = require("project")
local tables = require("base.tables")
local uv = require("luv")

local APPROVALS = {
  ["links approve"] = { path = ".agents/linked" },
  ["memory accept"] = {},
  ["policy trust"] = { yes = true },
  ["skills approve"] = { name = "release" },
}

describe("an operation", function()
  local scratch, project, person, agent

  local function call(name, arguments, caller)
    return async.block_on(operations.call, name, arguments, caller)
  end

  local function refusal(name, arguments, caller)
    local ok, problem = failure.try(call, name, arguments, caller)
    assert.is_false(ok, name)
    return problem.message
  end

  before_each(function()
    scratch = uv.fs_realpath(uv.fs_mkdtemp(uv.os_tmpdir() .. "/watchkeep-XXXXXX"))
    for _, kind in ipairs({ "STATE", "CONFIG", "CACHE" }) do
      uv.os_setenv(("XDG_%s_HOME"):format(kind), scratch .. "/" .. kind)
    end
    assert(fs.make_folder(scratch .. "/project/.agents/policies"))
    project = projects.open(scratch .. "/project")
    person, agent = { project = project, by_person = true }, { project = project }
  end)

  after_each(function()
    fs.remove(scratch)
  end)

  it("is listed as plain data, with its parameters", function()
    local listed = tables.by_key(marshal.decode(marshal.encode(operations.list(person))), "name")
    assert.same({
      name = "memory add",
      summary = "Remember one thing",
      parameters = {
        { name = "text", type = "string", help = "What to remember" },
        { name = "section", type = "string?", help = "Put it under this heading" },
        {
          name = "scope",
          type = "string?",
          help = "team (the default), local for this clone, or personal for all your projects",
        },
      },
    }, listed["memory add"])
    assert.is_nil(listed["memory update"], "there is no session")
    assert.is_nil(listed.serve)
  end)

  it("takes named arguments, and gives data", function()
    local added = call("memory add", { text = "Indent with tabs", section = "Style" }, person).data
    assert.same(
      { { id = added.id, section = "Style", text = "Indent with tabs", scope = "team" } },
      call("memory show", {}, agent).data.entries
    )
    local hit = call("search", { query = "tabs", limit = 1 }, agent).data.hits[1]
    assert.same({ "memory", json.null }, { hit.kind, hit.session })
    local facts = require("authoring.samples").of("consolidate")
    local decided = call("policy eval", { name = "consolidate", facts = facts }, person).data
    assert.is_true(decided.decision.run)
  end)

  it("leaves the loop free while it blocks", function()
    local adding = async.start(operations.call, "memory add", { text = "Use tabs" }, person)
    assert.is_false(adding:is_settled())
    assert.is_true(async.block_on(adding.get, adding).data.changed)
  end)

  it("says what is wrong with a call", function()
    assert.equal("text must be a string", refusal("memory add", {}, person))
    assert.equal(
      "number must be a whole number",
      refusal("memory accept", { number = "1" }, person)
    )
    assert.equal("paths must hold only strings", refusal("import", { paths = { 1 } }, person))
    assert.equal("`import` has no parameter dryRun", refusal("import", { dryRun = true }, person))
    assert.matches("works on a session", refusal("memory update", {}, person))
    for _, name in ipairs({ "serve", "policy", "policy offer", "" }) do
      assert.matches("There is no operation", refusal(name, {}, person))
    end
  end)

  it("is for a person, unless it only reads or starts what would run by itself", function()
    local names = tables.filter_map(operations.list({ session = {} }), function(operation)
      return operation.name
    end)
    assert.same({
      "changes",
      "doctor",
      "handoff status",
      "handoff print",
      "links list",
      "memory status",
      "memory show",
      "memory update",
      "memory why",
      "memory log",
      "memory request",
      "model show",
      "policy list",
      "policy reference",
      "search",
      "session-log",
      "skills list",
      "skills learn",
      "skills candidates",
      "status",
    }, names)
  end)

  it("runs the self-test for no agent", function()
    assert.matches("^Only a person can run", refusal("doctor", { self_test = true }, agent))
  end)

  it("that approves is neither listed nor run for an agent", function()
    assert(fs.replace(project.policies_dir .. "/consolidate.lua", "return function() end\n"))
    local for_agent = tables.by_key(operations.list(agent), "name")
    local for_person = tables.by_key(operations.list(person), "name")
    for name, arguments in pairs(APPROVALS) do
      assert.is_table(for_person[name], name)
      assert.is_nil(for_agent[name], name)
      assert.matches("^Only a person can run", refusal(name, arguments, agent))
    end
    assert.same({ "consolidate" }, call("policy list", {}, agent).data.awaiting)
    assert.same({ "consolidate" }, call("policy trust", { yes = true }, person).data.approved)
  end)
end)
