-- The records are those that DSH 0.1.0-rc.8 and the pi harness logged, without their ids, and the
-- forms that later releases of DSH document.
local hosts = require("hosts")
local json = require("base.json")

local EARLIER_HANDOFF = "从会话 a 交接\n<handoff>x</handoff>\n请决定接下来做什么。"

local function message_in(line)
  return hosts.message(assert(json.decode(line)))
end

local function dsh_call(name, arguments)
  local block = { type = "tool-call", name = name, arguments = arguments }
  local record = { type = "assistant/message", data = { message = { content = { block } } } }
  return hosts.message(record).calls[1]
end

local function dsh_said(words, source)
  return hosts.message({ type = "user/message", data = { content = words, source = source } })
end

local function pi_said(role, content)
  return hosts.message({ type = "message", message = { role = role, content = content } })
end

describe("a record of DSH's", function()
  it("gives what a person said, with its place and time", function()
    assert.same(
      { role = "user", text = "Fix it.", calls = {}, seq = 7, time = 1798217621055 },
      message_in([[{"type":"user/message","seq":7,"time":1798217621055,"data":{"content":[
        {"type":"text","text":"Fix it."}],"source":{"kind":"user"},"role":"user"},
        "surfaceOp":"append"}]])
    )
  end)

  it("gives the assistant's words and calls, without its thinking", function()
    local said = message_in([[{"type":"assistant/message","data":{"turn":1,"step":1,"message":{
      "role":"assistant","content":[{"type":"reasoning","text":"I should read the file."},
      {"type":"text","text":"Let me look."},
      {"type":"tool-call","id":"call_1","name":"read","arguments":"{\"file_path\":\"src/math.js\"}"}
      ]}}}]])
    local arguments = { file_path = "src/math.js" }
    local call = { name = "read", kind = "read", arguments = arguments, paths = { "src/math.js" } }
    call.id = "call_1"
    assert.same({ role = "assistant", text = "Let me look.", calls = { call } }, said)
  end)

  it("gives a tool's output, wrapped or not", function()
    local expected =
      { role = "tool", text = "one\ntwo", calls = {}, results = { { outcome = "ok" } } }
    local blocks = '[{"type":"text","text":"one"},{"type":"text","text":"two"}]'
    local result = '{"type":"tool/result","data":{"message":{"content":%s}}}'
    local wrapped = ('[{"type":"tool-result","content":%s,"isError":false}]'):format(blocks)
    assert.same(expected, message_in(result:format(wrapped)))
    assert.same(expected, message_in(result:format(blocks)))
  end)

  it("is no message if it is injected, blank, a restatement or of another shape", function()
    assert.is_nil(dsh_said("Use two spaces.", { kind = "agent-instructions" }))
    assert.is_nil(dsh_said(" \n", { kind = "user" }))
    assert.is_nil(message_in([[{"type":"user/message","surfaceOp":{"op":"replace"},
      "data":{"content":"A summary.","source":{"kind":"user"}}}]]))
    assert.is_nil(message_in('{"type":"assistant/message","data":{"message":{"content":[7]}}}'))
    assert.is_nil(message_in('{"type":"turn/start","data":{"turn":1}}'))
    assert.is_nil(message_in("7"))
  end)

  it("is a handoff by its source in any spelling, or by the earlier plugin's wording", function()
    for _, source in ipairs({
      { kind = "project-handoff", version = 1 },
      { kind = "plugin", plugin = "project-handoff" },
      { kind = "plugin:project-handoff" },
    }) do
      local expected = { role = "handoff", text = "Go on.", calls = {}, lineage = source }
      assert.same(expected, dsh_said("Go on.", source))
    end
    local earlier = dsh_said(EARLIER_HANDOFF, { kind = "user" })
    assert.same({ "handoff", "zh" }, { earlier.role, earlier.language })
  end)
end)

describe("a call of DSH's", function()
  it("has the kind of its tool, and the files that it names", function()
    local patch = "*** Begin Patch\n*** Update File: a\n*** Move to: b\n+x\n*** Add File: c\n"
    for _, case in ipairs({
      { "write", { file_path = "CHANGELOG.md", content = "x" }, "write", { "CHANGELOG.md" } },
      { "edit", { file_path = "a", old_string = "-", new_string = "+" }, "write", { "a" } },
      { "str_replace_editor", { command = "create", path = "a" }, "write", { "a" } },
      { "str_replace_editor", { command = "view", path = "a" }, "read", { "a" } },
      { "apply_patch", { input = patch }, "write", { "a", "b", "c" } },
      { "todo_write", { todos = { { content = "Sow", status = "pending" } } }, "todo", {} },
      { "ask_user_question", { questions = { { question = "Mint?" } } }, "question", {} },
      { "grep", { pattern = "export const", path = "src" }, "other", {} },
    }) do
      local name, arguments, kind, paths = table.unpack(case)
      local call = dsh_call(name, json.encode(arguments))
      assert.same(
        { name, kind, arguments, paths },
        { call.name, call.kind, call.arguments, call.paths }
      )
    end
  end)

  it("has a shell's command", function()
    for _, name in ipairs({ "bash", "pwsh" }) do
      local call = dsh_call(name, '{"command":"sleep 5","description":"Wait five seconds"}')
      assert.same({ "shell", "sleep 5" }, { call.kind, call.command })
    end
  end)

  it("has no arguments if the model's were cut off", function()
    local call = dsh_call("read", '{"file_path":"src/ma')
    assert.same({ name = "read", kind = "read", arguments = {}, paths = {} }, call)
  end)

  it("is found in Code Mode, where the assistant only gives a program", function()
    for _, kind in ipairs({ "tool/code-dispatch", "tool/ptc-dispatch" }) do
      local record = { type = kind, data = { name = "edit", arguments = { file_path = "a" } } }
      assert.same({ "a" }, hosts.message(record).calls[1].paths)
    end
  end)
end)

describe("a record of pi's", function()
  it("gives a file tool's path, whether its arguments are an object or text", function()
    local arguments = { path = "rules.txt" }
    for _, logged in ipairs({ arguments, '{"path":"rules.txt"}' }) do
      assert.same(
        { { name = "read", kind = "read", arguments = arguments, paths = { "rules.txt" } } },
        pi_said("assistant", { { type = "toolCall", name = "read", arguments = logged } }).calls
      )
    end
  end)

  it("is a handoff by the earlier plugin's wording, unless a tool printed that", function()
    assert.equal("handoff", pi_said("user", EARLIER_HANDOFF).role)
    assert.equal("tool", pi_said("toolResult", EARLIER_HANDOFF).role)
    assert.is_nil(pi_said("custom", "Injected."))
  end)
end)
