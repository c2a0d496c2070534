local followed_log = require("hosts.transcript.followed_log")
local fs = require("base.fs")
local json = require("base.json")
local log = require("hosts.log")
local script = require("hosts.codex.script")
local tables = require("base.tables")

---One line for each call, and for what was said by those in `roles`.
local function told(path, roles)
  local lines, is_wanted = {}, tables.set(roles or { "user", "assistant" })
  for _, entry in ipairs(followed_log.conversation({ host = "codex", path = path })) do
    local message = entry.message
    if message.text ~= "" and is_wanted[message.role] then
      table.insert(lines, message.role .. ": " .. message.text)
    end
    for _, call in ipairs(message.is_inner and {} or message.calls) do
      local detail = call.command or call.paths[1] or call.name
      table.insert(lines, call.kind .. ": " .. detail)
    end
  end
  return lines
end

local MAIN = {
  "user: Swap in mint. $weed",
  "shell: cat plants.txt",
  "write: /home/user/garden/plants.txt",
  "todo: update_plan",
  "assistant: Mint is listed.",
  "assistant: The shed is fine.",
  "user: 数一数花盆。",
  "other: spawn_agent",
  "other: wait_agent",
  "assistant: 有七个花盆。",
}

for _, form in ipairs({ "paginated", "legacy", "migrated" }) do
  describe("a " .. form .. " rollout that Codex wrote", function()
    local function holding(wanted)
      local found
      for _, path in ipairs(fs.files_below(fs.realpath("tests/fixtures/codex/" .. form), 5)) do
        local header = path:find("rollout") and log.header({ path = path })
        found = found or (header and wanted(header, fs.read(path)) and path)
      end
      return assert(found)
    end

    it("tells each thing once, and nothing that was injected or taken back", function()
      local main = holding(function(header)
        return not header.parent
      end)
      assert.same(MAIN, told(main))
    end)

    it("gives a fork its parent's conversation, and not the request for a review", function()
      local fork = holding(function(header)
        return header.parent and not header.subagent
      end)
      local own = {
        "user: Dig a pond.",
        "assistant: Nothing is amiss.",
        "user: Add thyme.",
        "assistant: Thyme is listed.",
      }
      assert.same(tables.extend(tables.extend({}, MAIN), own), told(fork))
    end)

    it("finds no person's words in a subagent's log", function()
      local counter = holding(function(header)
        return header.title == "/root/counter"
      end)
      assert.same({ "assistant: Seven terracotta ones." }, told(counter))
      local reviewer = holding(function(header)
        return header.title == "review"
      end)
      assert.same({ "assistant: Nothing is amiss." }, told(reviewer))
    end)

    it("decodes direct tool calls", function()
      local direct = holding(function(_, content)
        return content:find("trowel")
      end)
      assert.same({
        "user: List the tools.",
        "shell: cat plants.txt",
        "write: tools.txt",
        "todo: update_plan",
        "assistant: The tools are listed.",
      }, told(direct))
    end)
  end)
end

-- The pinned Codex no longer writes these forms. They follow its earlier source.
describe("an older rollout", function()
  local ID, PARENT = "5973b6c0-94b8-487b-a530-2aeb6098ae0e", "0b1d0c1e-0000-4000-8000-000000000001"
  local path, second

  before_each(function()
    path, second = os.tmpname(), 0
  end)
  after_each(function()
    os.remove(path)
  end)

  local function write(records)
    assert(fs.replace(path, table.concat(tables.filter_map(records, json.encode), "\n") .. "\n"))
  end
  local function wrap(kind, payload)
    return {
      timestamp = ("2025-10-01T08:00:%02d.000Z"):format(second),
      type = kind,
      payload = payload,
    }
  end
  local function meta(id)
    return wrap("session_meta", { id = id, timestamp = "2025-10-01T08:00:00.000Z", cwd = "/srv" })
  end
  local function typed(said, kind)
    return wrap("event_msg", { type = "user_message", message = said, kind = kind })
  end
  local function message(role, said)
    return { type = "message", role = role, content = { { type = "input_text", text = said } } }
  end
  local function shell(...)
    return { type = "function_call", name = "shell", arguments = json.encode({ command = { ... } }) }
  end

  it("is read without an envelope", function()
    write({
      { id = ID, timestamp = "2025-08-20T10:00:00.000Z", instructions = "Be brief." },
      { record_type = "state" },
      message("user", "<environment_context>\n  <cwd>/srv/app</cwd>\n</environment_context>"),
      message("user", "<user_instructions>\n\nBe brief.\n\n</user_instructions>"),
      message("user", "List the files."),
      shell("bash", "-lc", "ls"),
      { type = "function_call_output", output = "a.txt" },
      shell("apply_patch", "*** Begin Patch\n*** Delete File: a.txt\n*** End Patch"),
      message("assistant", "Done."),
    })
    assert.same(
      { "user: List the files.", "shell: ls", "tool: a.txt", "write: a.txt", "assistant: Done." },
      told(path, { "user", "assistant", "tool" })
    )
    assert.equal("/srv/app", log.header({ path = path }).cwd)
    local kept = followed_log.read({ host = "codex", path = path }, { from = 0, with_lines = true })
    assert.is_nil(table.concat(kept.lines):find("Be brief"))
  end)

  it("takes back the turns that were rolled back, also after an earlier rollback", function()
    local function back(turns)
      return wrap("event_msg", { type = "thread_rolled_back", num_turns = turns })
    end
    local ls = wrap("response_item", shell("ls"))
    write({
      meta(ID),
      typed("A"),
      typed("B"),
      typed("C"),
      ls,
      back(1),
      typed("D"),
      back(2),
      typed("E"),
    })
    assert.same({ "user: A", "user: E" }, told(path))
    write({ meta(ID), typed("A"), back(9), typed("B"), back(0) })
    assert.same({ "user: B" }, told(path))
  end)

  it("has only what was typed of a prompt", function()
    write({
      meta(ID),
      typed("Be brief.", "user_instructions"),
      typed(
        "# Context from my IDE setup:\n\n## Active file: a.txt\n\n## My request for Codex:\nFix it."
      ),
      typed("<b>Bold</b> should work.", "plain"),
    })
    assert.same({ "user: Fix it.", "user: <b>Bold</b> should work." }, told(path))
  end)

  it("tells a fork's own words from its copy by the pause after that", function()
    local records = { meta(ID), meta(PARENT), typed("Copied") }
    second = 7
    write(tables.extend(records, { typed("Own") }))
    assert.same({ "user: Copied", "user: Own" }, told(path))
    local own = followed_log.read({ host = "codex", path = path }, { from = 0 }).entries
    assert.same({ 1, "Own" }, { #own, own[1].message.text })
  end)

  it("survives records of any shape", function()
    local records = { meta(ID) }
    local kinds =
      { "user_message", "item_completed", "message", "function_call", "custom_tool_call" }
    tables.extend(kinds, { "function_call_output", "patch_apply_end", "thread_rolled_back" })
    for _, odd in ipairs({ 7, "x", true, { 1, { 2 } }, { type = "FileChange", changes = 3 } }) do
      for _, outer in ipairs({ "event_msg", "response_item", "compacted", "turn_context" }) do
        table.insert(records, wrap(outer, odd))
        for _, kind in ipairs(kinds) do
          local payload = { type = kind, role = "user", name = "shell", success = true }
          for key in ("message item content arguments input output changes"):gmatch("%S+") do
            payload[key] = odd
          end
          table.insert(records, wrap(outer, tables.merge(payload, { call_id = "exec-1" })))
        end
      end
    end
    write(tables.extend(records, { typed("Still here") }))
    assert.same({ "user: Still here" }, tables.last(told(path), 1))
  end)
end)

describe("an exec script", function()
  local function calls(source)
    return tables.filter_map(script.calls(source), function(call)
      return { call.name, call.command or call.arguments.script }
    end)
  end

  it("gives its commands, as models write them", function()
    local source = [[
      // it's two commands
      const [a, b] = await Promise.all([
        tools.exec_command({cmd:"rg -n \"x(\" src", workdir:"/srv"}),
        tools.exec_command({ cmd: `git status
git diff` }),
      ]); text(a.output)]]
    assert.same(
      { { "exec_command", 'rg -n "x(" src' }, { "exec_command", "git status\ngit diff" } },
      calls(source)
    )
  end)

  it("takes no text in a string or a comment for a call", function()
    local source = 'await tools.apply_patch("+tools.rake()") /* tools.hoe() */; mytools.spade()'
    assert.same({}, calls(source))
  end)

  it("is kept whole where its arguments are computed, or it calls nothing", function()
    local source = "for (const cmd of all) await tools.exec_command({cmd})"
    assert.same({ { "exec_command", source } }, calls(source))
    assert.same({ { "exec", "text(6 * 7)" } }, calls("text(6 * 7)"))
  end)
end)

describe("Codex's reminder of the goal", function()
  it("is no tool's result", function()
    local payload = { type = "function_call_output", name = "goal_objective", output = "Ship it" }
    local message = require("hosts.codex.records").message
    assert.is_nil(message({ type = "response_item", payload = payload }))
    payload.call_id = "call_1"
    assert.equal("Ship it", message({ type = "response_item", payload = payload }).text)
  end)
end)
