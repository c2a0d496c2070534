local Channel = require("server.channel")
local Connection = require("server.connection")
local async = require("base.async")
local events = require("session.events")
local fs = require("base.fs")
local json = require("base.json")
local tables = require("base.tables")
local uv = require("luv")

describe("a connection", function()
  local scratch

  before_each(function()
    scratch = uv.fs_realpath(uv.fs_mkdtemp(uv.os_tmpdir() .. "/watchkeep-XXXXXX"))
    for _, kind in ipairs({ "STATE", "CONFIG", "CACHE" }) do
      uv.os_setenv(("XDG_%s_HOME"):format(kind), scratch .. "/" .. kind)
    end
    assert(fs.make_folder(scratch .. "/project"))
    assert(fs.replace(scratch .. "/project/a.txt", "one"))
  end)

  after_each(function()
    fs.remove(scratch)
  end)

  local function channel_of(fd)
    local pipe = uv.new_pipe()
    pipe:open(fd)
    return Channel.of_socket(pipe)
  end

  ---Has a client work in the project and leave. What the engine held for it goes into `held`.
  local function visit(held)
    local fds = assert(uv.socketpair())
    local ours, theirs = channel_of(fds[1]), channel_of(fds[2])
    local connection = Connection.new(theirs, 1)
    local served = async.start(connection.serve, connection)
    local function call(method, params)
      params.session = "s"
      ours:write(json.encode({ id = 1, method = method, params = params }))
      assert.is_nil(json.decode(ours:read()).error)
    end
    call("initialize", { protocol = 1, settings = { maxDiffLines = 3 } })
    call("session/open", { cwd = scratch .. "/project" })
    call("workspace/observe", { path = scratch .. "/project/a.txt", wrote = true })
    call("workspace/check", {})
    call("memory/briefing", {})
    call("search/query", { query = "basil" })
    local client = connection.client
    held.client, held.settings, held.session = client, client.settings, assert(client.sessions.s)
    ours:close()
    served:get()
    theirs:close()
    events.announce("engine_stopping")
  end

  it("leaves nothing of its client in memory", function()
    local held = setmetatable({}, { __mode = "v" })
    async.block_on(visit, held)
    uv.run("nowait") -- closed handles let go of their callbacks a turn later
    collectgarbage()
    collectgarbage()
    assert.same({}, tables.sorted_keys(held))
  end)
end)
