local connect = require("hosts.dsh.live.conversation")
local json = require("base.json")
local marshal = require("core.marshal")

describe("a live session's tool call", function()
  it("keeps its arguments on the way to a job, but for what is nested too deep", function()
    local deep = ('{"a":'):rep(100) .. "1" .. ("}"):rep(100)
    local arguments = ('{"command":"ls","options":{"all":true},"deep":%s}'):format(deep)
    local block = { type = "tool-call", name = "bash", arguments = arguments }
    local event =
      { type = "assistant/message", seq = 0, data = { message = { content = { block } } } }
    local client = {}
    function client.request()
      return { events = { json.encode(event) } }
    end

    local entries = connect(client).read_own_messages("one", 0).entries
    local sent = marshal.decode(marshal.encode({ arguments = { entries } })).arguments[1]
    local kept = sent[1].message.calls[1].arguments
    assert.equal("ls", kept.command)
    assert.same({ all = true }, kept.options)
    assert.is_table(kept.deep.a.a)
  end)
end)
