-- The conversation in Claude Code's logs: those recorded in tests/fixtures/claude, and the shapes
-- of older versions.
local fs = require("base.fs")
local json = require("base.json")
local log = require("hosts.log")
local tables = require("base.tables")

local function recorded(scene)
  return fs.files_below("tests/fixtures/claude/" .. scene, 3)
end

local function find(scene, test)
  return assert(tables.filter(recorded(scene), function(path)
    return test(log.header({ path = path }))
  end)[1])
end

local function main_of(scene)
  return find(scene, function(header)
    return not header.parent
  end)
end

local function entries_in(path, options)
  local reader <close> = assert(log.open(path, options))
  local found = {}
  for entry in reader.next, reader do
    table.insert(found, entry)
  end
  return found
end

local function messages_in(path)
  return tables.filter_map(entries_in(path), function(entry)
    return entry.message
  end)
end

local function said(path, role)
  return tables.filter_map(messages_in(path), function(message)
    return message.role == role and message.text ~= "" and message.text or nil
  end)
end

describe("a recorded log of Claude Code's", function()
  it("has as the user's words just what a person sent", function()
    assert.same({
      "What is in this picture?",
      "/ship v2",
      "<system-reminder>I typed this tag.</system-reminder>",
      "Raise the rate.",
      "And mind the cents.",
      "Write an essay.",
      "Have them counted.",
    }, said(main_of("speakers"), "user"))
  end)

  it("has replies without thinking, and calls with their kinds", function()
    local path = main_of("speakers")
    assert.same({ "Looking.", "A coin." }, tables.first(said(path, "assistant"), 2))
    local calls = {}
    for _, message in ipairs(messages_in(path)) do
      for _, call in ipairs(message.calls) do
        table.insert(calls, { call.name, call.kind, call.paths[1] })
      end
    end
    assert.same({
      { "Read", "read", "/home/user/shop/tax.js" },
      { "Skill", "other" },
      { "Edit", "write", "/home/user/shop/tax.js" },
      { "Agent", "other" },
    }, calls)
  end)

  it("gives the size of a request once, however many lines its reply has", function()
    local path, replies, sizes = main_of("speakers"), {}, 0
    for line in io.lines(path) do
      local record = json.decode(line)
      if record.type == "assistant" and record.message.model ~= "<synthetic>" then
        replies[record.message.id] = true
      end
    end
    for _, entry in ipairs(entries_in(path, { with_usage = true })) do
      sizes = sizes + (entry.usage and entry.usage.tokens > 0 and 1 or 0)
    end
    assert.equal(#tables.sorted_keys(replies), sizes)
  end)

  it("of a subagent has no user, and is titled by its task", function()
    local path = find("speakers", function(header)
      return header.subagent
    end)
    local header = log.header({ path = path })
    assert.equal(log.header({ path = main_of("speakers") }).id, header.parent)
    assert.equal("Count the coins.", header.title)
    assert.same({}, said(path, "user"))
    assert.same({ "There are seven." }, said(path, "assistant"))
  end)

  it("goes on through a compaction, and without what was rewound", function()
    local path = main_of("branches")
    assert.same(
      { "Keep prices in cents.", "Charge in euros.", "Use integers." },
      said(path, "user")
    )
    assert.same({ "Cents it is.", "Euros it is.", "Integers it is." }, said(path, "assistant"))
  end)

  it("of a fork names its parent, and what it has from it", function()
    local parent = log.header({ path = main_of("branches") }).id
    local path = find("branches", function(header)
      return header.parent == parent and not header.subagent
    end)
    assert.same({ "Charge in euros.", "Use integers.", "Try decimals." }, said(path, "user"))
    local own = tables.filter_map(messages_in(path), function(message)
      return not message.is_inherited and message.text or nil
    end)
    assert.same({ "Try decimals.", "Forked." }, own)
  end)

  it("from the terminal has its commands as they were typed", function()
    local path = main_of("terminal")
    assert.same({
      "Open the shop.",
      "!echo $((6 * 7))",
      "/ship v3",
      "<bash-input>only typed</bash-input>",
      "Make it blue.",
    }, tables.first(said(path, "user"), 5))
    assert.same({ "42" }, said(path, "tool"))
  end)

  it("has what a person typed into dialogs, and their answers to questions", function()
    local path = main_of("dialogs")
    assert.same(
      { "Make a file.", "Never name a file a.", "And always log it." },
      said(path, "user")
    )
    assert.same(
      { "Only ever green.", "Red" },
      tables.filter_map(messages_in(path), function(message)
        return message.asked and message.asked[1].answer
      end)
    )
  end)
end)

describe("a log of an older Claude Code", function()
  local path

  ---Each record follows the one before it, unless it names a parent.
  local function write(records)
    local file <close> = assert(io.open(path, "wb"))
    local previous = json.null
    for index, record in ipairs(records) do
      local usual = { parentUuid = previous, uuid = "u" .. index, sessionId = "s", cwd = "/srv" }
      record = tables.merge(usual, record)
      file:write(json.encode(record), "\n")
      previous = record.uuid
    end
  end

  local function user(content, fields)
    return tables.merge(
      { type = "user", message = { role = "user", content = content } },
      fields or {}
    )
  end

  local function reply(content, fields)
    content = type(content) == "string" and { { type = "text", text = content } } or content
    return tables.merge({ type = "assistant", message = { content = content } }, fields or {})
  end

  local function result(id, fields)
    return user({ { tool_use_id = id, type = "tool_result", content = "from " .. id } }, fields)
  end

  local function call(id, name, input)
    return { { type = "tool_use", id = id, name = name, input = input } }
  end

  before_each(function()
    path = os.tmpname()
  end)

  after_each(function()
    os.remove(path)
  end)

  it("has no user's words in what the host wrote unmarked", function()
    write({
      user("Begin."),
      user("<local-command-stdout>Set model to opus</local-command-stdout>"),
      user(
        "<command-name>/clear</command-name>\n <command-message>clear</command-message>\n <command-args></command-args>"
      ),
      user("<user-prompt-submit-hook>Mind the tests.</user-prompt-submit-hook>"),
      user("<system-reminder>One.</system-reminder>\n<system-reminder>Two.</system-reminder>"),
      user(
        "<task-notification>\n<task-id>b1</task-id>\n</task-notification>\nRead the output file."
      ),
      user("Stop hook feedback:\n- Run the tests."),
      user({ { type = "text", text = "[Request interrupted by user for tool use]" } }),
      user("This session is being continued from a previous conversation that ran out of context."),
      user("From another agent.", { origin = { kind = "peer" } }),
      {
        type = "attachment",
        attachment = {
          type = "queued_command",
          prompt = "Done.",
          commandMode = "task-notification",
        },
      },
      user(
        { { tool_use_id = "a", type = "tool_result" }, { type = "text", text = "A hook's." } },
        {
          permissionDecision = { source = "hook" },
          userFeedback = "A hook's.",
        }
      ),
      reply("API Error: 529", { isApiErrorMessage = true }),
    })
    local with_text = tables.filter(messages_in(path), function(message)
      return message.text ~= ""
    end)
    assert.equal(1, #with_text)
  end)

  it("keeps what a person wrote around such a tag, and drops an editor's blocks", function()
    local typed = {
      "What does <system-reminder>this</system-reminder> mean?",
      "<system-reminder>Seen today.</system-reminder> Why does it show?",
      "<command-name> is a tag that I want parsed",
      "<div>Centre it</div>",
    }
    local records = tables.filter_map(typed, user)
    table.insert(
      records,
      user({
        { type = "text", text = "<ide_opened_file>The user opened a.js</ide_opened_file>" },
        { type = "text", text = "Fix it." },
      })
    )
    write(records)
    assert.same(tables.extend(typed, { "Fix it." }), said(path, "user"))
  end)

  it("has an inline subagent as a tool's output, which takes nothing back", function()
    local todos = call("t", "TodoWrite", { todos = { { content = "Look", status = "pending" } } })
    write({
      user("Begin."),
      reply(todos),
      user("The parent's task.", { isSidechain = true, parentUuid = json.null }),
      reply(todos, { isSidechain = true }),
      reply("Found it.", { isSidechain = true }),
      result("t", { parentUuid = "u2" }),
      reply("Done."),
    })
    assert.same({ "Begin." }, said(path, "user"))
    assert.same({ "Found it.", "from t" }, said(path, "tool"))
    local kinds = tables.filter_map(messages_in(path), function(message)
      return message.calls[1] and message.calls[1].kind
    end)
    assert.same({ "todo" }, kinds)
  end)

  it("does not take calls that ran side by side for a rewind", function()
    write({
      user("Begin."),
      reply(call("a", "Bash", { command = "a" })),
      reply(call("b", "Bash", { command = "b" })),
      result("b"),
      result("a", { parentUuid = "u2" }),
      user({ { type = "text", text = "[Request interrupted by user for tool use]" } }),
      user("Go on."),
    })
    assert.equal(6, #messages_in(path))
  end)

  it("does not take a hook's report that hangs on an old record for a rewind", function()
    write({
      user("Begin."),
      reply("Begun."),
      { type = "progress", parentUuid = "u1" },
      user("Go on."),
      { type = "attachment", attachment = { type = "hook_success" }, parentUuid = json.null },
      user("Finish."),
    })
    assert.equal(4, #messages_in(path))
  end)

  it("tells a preserved message once", function()
    write({
      user("Begin."),
      reply("Begun."),
      {
        type = "system",
        subtype = "compact_boundary",
        parentUuid = json.null,
        logicalParentUuid = "u2",
      },
      user("A summary.", { isCompactSummary = true }),
      reply("Begun.", { uuid = "u2" }),
      user("Go on."),
    })
    assert.same({ "Begun." }, said(path, "assistant"))
    assert.same({ "Begin.", "Go on." }, said(path, "user"))
  end)

  it("follows a rewind to the very start, and a return to a branch that was left", function()
    local records = { user("Red."), reply("Painted."), user("Blue.", { parentUuid = json.null }) }
    write(records)
    assert.same({ "Blue." }, said(path, "user"))
    write(tables.extend(records, { user("Darker.", { parentUuid = "u2" }) }))
    assert.same({ "Red.", "Darker." }, said(path, "user"))
  end)

  it("is read through records of the wrong shape, and parents that are not there", function()
    write({
      user("Begin."),
      { type = "user", message = 7, origin = "x", parentUuid = "gone" },
      {
        type = "assistant",
        message = { content = { 1, { type = "tool_use", name = "Read", input = 2 } } },
      },
      { type = "attachment", attachment = "x", uuid = 5 },
      user("Go on.", { parentUuid = "u5" }),
    })
    assert.same({ "Begin.", "Go on." }, said(path, "user"))
  end)
end)
