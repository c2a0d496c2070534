local new_folder = dofile("tests/lua/core/folder.lua")
local index = require("core.index")

local CONFLICT = [[
  mkdir a far && touch a/calm far/f && echo base | tee a/f >a/g && git add -A && git commit -qm base
  git switch -qc topic && echo theirs | tee a/f >a/g && git commit -qam theirs
  git switch -q main && echo ours | tee a/f >a/g && git commit -qam ours]]

local SPLIT = "git config splitIndex.maxPercentChange 100 && git update-index --split-index"

-- The options of `git init`, then what is run before the merge, and after it.
local INDEXES = {
  ["a plain index"] = { "", "true", "true" },
  ["version 4"] = { "", "git update-index --index-version 4", "true" },
  ["a sparse index"] = { "", "git sparse-checkout set --cone --sparse-index a", "true" },
  ["an index that was split before the merge"] = { "", SPLIT, "true" },
  ["an index that was split during it"] = { "", "true", SPLIT },
  ["a SHA-256 index"] = { "--object-format=sha256", "true", "true" },
}

describe("a conflict", function()
  local folder
  before_each(function()
    folder = new_folder()
  end)
  after_each(function()
    folder.remove()
  end)

  local function unmerged_files()
    local found = {}
    for _, path in ipairs({ "a", "a/calm", "a/f", "a/g", "far/f" }) do
      if index.is_unmerged(folder.path, path) then
        table.insert(found, path)
      end
    end
    return found
  end

  for name, steps in pairs(INDEXES) do
    it("is seen until it is resolved, in " .. name, function()
      folder.sh("git init -q " .. steps[1] .. "\n" .. CONFLICT .. "\n" .. steps[2])
      assert.same({}, unmerged_files())
      folder.sh("git merge topic || true\n" .. steps[3])
      assert.same({ "a/f", "a/g" }, unmerged_files())
      folder.sh("git add a/f")
      assert.same({ "a/g" }, unmerged_files())
    end)
  end

  it("is not waited for in an index that is a FIFO", function()
    folder.sh("git init -q && mkfifo .git/index")
    assert.same({}, unmerged_files())
  end)
end)
