local fs = require("base.fs")
local handle = require("base.handle")
local jsonl = require("core.jsonl")
local tables = require("base.tables")

describe("the JSONL reader", function()
  local path

  local function append(bytes)
    local file <close> = assert(io.open(path, "ab"))
    file:write(bytes)
  end

  local function read(options)
    options = tables.merge({ keys = { type = { "type" } } }, options or {})
    local reader <close> = assert(jsonl.open(path, options))
    local lines = {}
    for line, kind, number, offset in reader.next, reader do
      lines[#lines + 1] = { line, kind, number, offset }
    end
    return lines, reader:position()
  end

  before_each(function()
    path = os.tmpname()
  end)

  after_each(function()
    os.remove(path)
  end)

  it("yields only the wanted types, with their places", function()
    append('{"type":"a"}\r\n\nnoise\n{"data":{"type":"a"},"type":"b"}\n{"seq":1, "type" : "a"}\n')
    assert.same({
      { '{"type":"a"}', "a", 1, 0 },
      { '{"seq":1, "type" : "a"}', "a", 5, 54 },
    }, (read({ types = { "a", "c" } })))
    assert.equal(4, #read())
  end)

  it("finds a line's type under the keys that it is told, and under no other", function()
    append('{"type":"sow","act":"reap"}\n{"type":"reap","what":"sow"}\n{"type":"sow"}\n')
    assert.same(
      { { '{"type":"reap","what":"sow"}', "sow", 2, 28 } },
      (read({ keys = { type = { "what", "act" } }, types = { "sow" } }))
    )
    local untold <close> = assert(jsonl.open(path))
    assert.same({ '{"type":"sow","act":"reap"}', nil, 1, 0 }, { untold:next() })
  end)

  it("heads a block with a time that is a string only if it is told of such times", function()
    append('{"at":"2026-03-02T09:15:00Z"}\n{"at":1000}\n{}\n')
    local function headings(time_is_text)
      local page = os.tmpname()
      local output <close> = handle.open(page, "r+")
      local keys = { type = {}, time = { "at" }, time_is_text = time_is_text }
      local reader <close> = assert(jsonl.open(path, { keys = keys }))
      reader:transcribe({ markdown = output.fd, events = 0 })
      local written = assert(fs.read(page))
      os.remove(page)
      return { written:match("— ([^\n]+).-— ([^\n]+).-— ([^\n]+)") }
    end
    local number = "1970-01-01T00:00:01.000Z"
    assert.same({ "2026-03-02T09:15:00Z", number, "unknown time" }, headings(true))
    assert.same({ "unknown time", number, "unknown time" }, headings(false))
  end)

  it("sees each line once when it resumes after every byte of a growing file", function()
    local log = '{"type":"a","text":"罗勒"}\n{"type":"b"}\n'
    local seen, offset, line = {}, 0, 0
    for index = 1, #log do
      append(log:sub(index, index))
      local lines
      lines, offset, line = read({ offset = offset, line = line })
      table.move(lines, 1, #lines, #seen + 1, seen)
    end
    assert.same({ read() }, { seen, offset, line })
    assert.same({ 2, #log, 2 }, { #seen, offset, line })
  end)

  it("yields an unfinished line on request", function()
    append('{"type":"a","te')
    assert.same({ {}, 0, 0 }, { read() })
    assert.same({ { '{"type":"a","te', "a", 1, 0 } }, (read({ torn = true })))
  end)

  it("clips long strings, and passes over what is too long even then", function()
    append('{"a":"0123456789"}\n{"a":[0,1,2,3,4,5,6,7,8,9]}\n')
    assert.same({ { '{"a":"0123"}', nil, 1, 0 } }, (read({ clip = 4, longest = 15 })))
  end)

  it("gives the cause when it cannot open a file", function()
    assert.same({ nil, "No such file or directory", "ENOENT" }, { jsonl.open(path .. ".gone") })
    assert.same({ nil, "not a regular file", "EINVAL" }, { jsonl.open("/") })
  end)

  it("throws when it is used after closing, even from its own callback", function()
    append("oops\n{}\n")
    local reader = assert(jsonl.open(path))
    assert.error_matches(function()
      reader:transcribe({
        on_damage = function()
          reader:close()
        end,
      })
    end, "closed")
  end)

  it("picks a nested value as it is spelled", function()
    local line = '{"data":{"stream":[1,2],"message":{"n":1.0}}}'
    assert.equal('{"n":1.0}', jsonl.pick(line, "data", "message"))
    assert.is_nil(jsonl.pick(line, "data", "stream", "message"))
  end)
end)
