local hosts = require("hosts")
local log = require("hosts.log")

local DSH_HEADER = '{"type":"session","version":0,"id":"s","createdAt":1798217620886,"cwd":"/srv"}'
local PI_HEADER = '{"type":"session","version":3,"id":"p","timestamp":"2026-09-10T08:00:00.000Z"}'
local DSH_PROMPT = '{"type":"user/message","data":{"content":"To DSH","source":{"kind":"user"}}}'
local PI_PROMPT = '{"type":"message","message":{"role":"user","content":"To pi"}}'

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

  before_each(function()
    path = os.tmpname()
  end)

  after_each(function()
    os.remove(path)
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

  it("is read by a further host's table alone, if only that recognises it", function()
    table.insert(hosts.all(), {
      name = "diary",
      recognise = function(line)
        return line:find('"diary"', 1, true) ~= nil
      end,
      read_header = function(field)
        return { id = field("diary"), started = field("begun") }
      end,
      keys = { type = { "act" } },
      record_types = { message = { "say" } },
      message = function(record)
        return { role = "user", text = record.words, calls = {} }
      end,
    })
    finally(function()
      table.remove(hosts.all())
    end)
    write('{"diary":"d","begun":"1970-01-02"}', '{"act":"say","words":"Sow"}', DSH_PROMPT)
    assert.same({ hosts = { "diary" }, id = "d", started = 86400000 }, log.header({ path = path }))
    assert.same({ [2] = "Sow" }, said_by_line())
    write(DSH_HEADER, '{"act":"say","type":"say","words":"Sow"}', DSH_PROMPT)
    assert.same({ [3] = "To DSH" }, said_by_line())
  end)
end)
