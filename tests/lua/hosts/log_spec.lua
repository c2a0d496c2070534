local hosts = require("hosts")
local json = require("base.json")
local log = require("hosts.log")
local tables = require("base.tables")
local transcript = require("archive.transcript")

local DSH_HEADER = '{"type":"session","version":0,"id":"s","createdAt":1798217620886,"cwd":"/srv"}'
local PI_HEADER = '{"type":"session","version":3,"id":"p","timestamp":"2026-09-10T08:00:00.000Z"}'
local DSH_PROMPT = '{"type":"user/message","data":{"content":"To DSH","source":{"kind":"user"}}}'
local PI_PROMPT = '{"type":"message","message":{"role":"user","content":"To pi"}}'

local DIARY = {
  name = "diary",
  read_header = function(line)
    local first = json.decode(line)
    return first.diary and { id = first.diary, started = first.begun }
  end,
  keys = { type = { "act" } },
  record_types = { message = { "say" } },
  message = function(record)
    return { role = "user", text = record.words, calls = {} }
  end,
}

describe("a stored log", function()
  local path

  local function write(...)
    local file <close> = assert(io.open(path, "wb"))
    file:write(table.concat({ ... }, "\n"), "\n")
  end

  local function entries(options)
    local reader <close> = assert(log.open(path, options))
    local found = {}
    for entry in reader.next, reader do
      table.insert(found, entry)
    end
    return found
  end

  local function said_by_line()
    local said = {}
    for _, entry in ipairs(entries()) do
      said[entry.line] = entry.message.text
    end
    return said
  end

  local function add_host(changes)
    package.loaded["hosts.diary"] = tables.merge(DIARY, changes)
    table.insert(hosts.all(), hosts.named("diary"))
  end

  before_each(function()
    path = os.tmpname()
  end)

  after_each(function()
    os.remove(path)
    if package.loaded["hosts.diary"] then
      package.loaded["hosts.diary"] = nil
      table.remove(hosts.all())
    end
  end)

  it("starts when its own host says", function()
    write(DSH_HEADER)
    assert.equal(1798217620886, log.header({ path = path }).started)
    write(PI_HEADER)
    assert.equal(1789027200000, log.header({ path = path }).started)
  end)

  it("gives DSH's messages and pi's under either's header, or none", function()
    for _, first in ipairs({ DSH_HEADER, PI_HEADER, "damaged" }) do
      write(first, DSH_PROMPT, '{"type":"turn/start"}', PI_PROMPT)
      assert.same({ [2] = "To DSH", [4] = "To pi" }, said_by_line())
    end
  end)

  it("gives the window and each request's tokens on request", function()
    write(
      DSH_HEADER,
      '{"type":"request/context","data":{"model":"deepseek-v4-flash","contextWindow":1000000}}',
      '{"type":"assistant/message","data":{"usage":'
        .. '{"inputTokens":8111,"cacheReadTokens":9,"outputTokens":54}}}'
    )
    assert.same({
      { line = 2, usage = { tokens = 0, window = 1000000 } },
      { line = 3, usage = { tokens = 8120 } },
    }, entries({ with_usage = true }))
    assert.same({ { line = 3 } }, entries())
  end)

  it("gets a block and a title from its first line, if its host writes no header", function()
    add_host({
      read_header = function(line, rest)
        local id = json.decode(line).diary
        return id and { id = id, started = json.decode(rest:next()).begun, is_record = true }
      end,
      record_types = { prompt = { "say" } },
    })
    write('{"act":"say","diary":"d","words":"Sow"}', '{"begun":"1970-01-02"}')
    local header = log.header({ path = path })
    local progress = transcript.write({ path = path }, header, {})
    assert.equal(86400000, header.started)
    assert.same({ 2, "Sow" }, { progress.events, progress.clues.first_message })
  end)

  it("is read by a further host's table alone, if only that recognises it", function()
    add_host({})
    write('{"diary":"d","begun":"1970-01-02"}', '{"act":"say","words":"Sow"}', DSH_PROMPT)
    assert.same({ host = "diary", id = "d", started = 86400000 }, log.header({ path = path }))
    assert.same({ [2] = "Sow" }, said_by_line())
    write(DSH_HEADER, '{"act":"say","type":"say","words":"Sow"}', DSH_PROMPT)
    assert.same({ [3] = "To DSH" }, said_by_line())
  end)
end)
