local document = require("memory.document")
local patch = require("memory.patch")
local tables = require("base.tables")

-- Each # becomes a number of its own, so that no two entries are alike.
local BLOCKS = {
  "## Section #\n",
  "- item #\n",
  "* item #\n  - nested\n\n  more\n",
  "12. step #\n",
  "\nparagraph #\nsecond line\n\n",
  "\n```sh\n- code #\n\n## comment\n```\n\n",
  "\n---\n\n",
  "\n",
}
local TEXTS = {
  "plain #",
  "## heading #",
  "two #\n\n- lines",
  "```\nopen fence #",
  "conflict #\n<<<<<<< HEAD",
  "1. numbered #",
  "种 🌱 #",
}

local serial = 0

local function pick(list)
  serial = serial + 1
  return (list[math.random(#list)]:gsub(" #%f[^#]", " " .. serial))
end

local function texts_of(rendering)
  return tables.filter_map(document.entries(rendering), function(entry)
    return entry.text
  end)
end

describe("operations on random documents", function()
  it("leave exactly the entries that they should", function()
    math.randomseed(7)
    for _ = 1, 1000 do
      local parts = {}
      for index = 1, math.random(0, 12) do
        parts[index] = pick(BLOCKS)
      end
      local before = document.titled(table.concat(parts))
      local wanted, expected = patch.of(), {}
      for _, entry in ipairs(document.entries(before)) do
        local roll, said = math.random(4), pick(TEXTS)
        if roll == 1 then
          table.insert(wanted.retire, { id = entry.id })
        elseif roll == 2 then
          table.insert(wanted.revise, { id = entry.id, text = said })
          table.insert(expected, said)
        else
          table.insert(expected, entry.text)
        end
        if math.random(3) == 1 then
          table.insert(wanted.add, { section = entry.section, text = pick(TEXTS) })
          table.insert(expected, wanted.add[#wanted.add].text)
        end
      end
      local after = patch.apply(before, wanted).text
      local found = texts_of(after)
      table.sort(expected)
      table.sort(found)
      assert.same(expected, found, before .. "\nbecame\n" .. after)
      assert.equal(after, document.normalise(after))
      assert.is_false(document.has_conflict(after))
    end
  end)
end)
