local async = require("base.async")
local failure = require("base.failure")
local job = require("base.job")
local tables = require("base.tables")

describe("tasks", function()
  it("stop waiting when the time is up, and can wait again", function()
    async.block_on(function()
      local future = async.future()
      assert.is_false(future:wait(1))
      async.after(1, function()
        future:settle(true, "late")
      end)
      assert.equal("late", future:get())
    end)
  end)

  it("take turns in a queue, also behind one that fails", function()
    local in_turn, order, tasks = async.queue(), {}, {}
    async.block_on(function()
      for number = 1, 300 do
        tasks[number] = async.start(in_turn, function()
          if number == 1 then
            async.sleep(1)
            failure.raise("first")
          end
          order[#order + 1] = number
        end)
      end
      tasks[300]:wait()
    end)
    assert.equal(299, #order)
    assert.same({ 2, 3, 300 }, { order[1], order[2], order[299] })
    assert.equal("first", select(2, failure.try(tasks[1].get, tasks[1])).message)
  end)
end)

describe("a job", function()
  it("returns every result, nil among them", function()
    local content, message, code = async.block_on(job.run, "base.fs", "read", "/no/such/file")
    assert.same({ nil, "ENOENT" }, { content, code })
    assert.matches("/no/such/file", message)
  end)

  it("that an agent waits on passes the many that another client has asked for", function()
    local project, ended, reads = { root = "/project" }, {}, {}
    local function read(who)
      job.run_ahead("base.tables", "merge", project)
      table.insert(ended, who)
    end
    local function ask(who)
      table.insert(reads, async.start(read, who))
    end
    async.block_on(function()
      for _ = 1, 200 do
        async.begin("flooder", ask, "flooder")
      end
      async.begin("other", ask, "other")
      for _, task in ipairs(reads) do
        task:get()
      end
    end)
    assert.is_true(tables.set(tables.first(ended, 190)).other)
  end)

  it("throws what it threw, and tells a failure from a bug", function()
    local _, usage = failure.try(async.block_on, job.run, "base.failure", "usage", "bad %d", 7)
    assert.same({ "usage", "bad 7" }, { usage.kind, usage.message })
    local _, bug = failure.try(async.block_on, job.run, "no.such.module", "run")
    assert.equal("bug", bug.kind)
    assert.matches("no.such.module", bug.message)
  end)
end)
