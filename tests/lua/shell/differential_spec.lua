-- Readings of generated commands, against what the real bash then does.
local filepath = require("base.filepath")
local fs = require("base.fs")
local generate = dofile("tests/lua/shell/generator.lua")
local new_folder = dofile("tests/lua/core/folder.lua")
local shell = require("shell")
local uv = require("luv")

local SEEDS = tonumber(os.getenv("SHELL_SEEDS")) or 300
local FILES =
  { "a", "b", "c.txt", "d.txt", "two words", "src/a", "src/x.js", "src/deep/a", "docs/a", "home/a" }
local DESTROYING = { overwrite = true, delete = true, move = true }

local EVERYDAY = {
  "set -euo pipefail\ncd src\nrm x.js\ncat a",
  "[ -f a ] || cp b a; test -f new || cp b new; [ ! -d src ] && rm c.txt",
  "if [[ ! -e a ]]; then echo x > a; else cat a; fi",
  "[ -d src ] && cd src; rm a",
  'for f in *.txt; do [ "$f" = c.txt ] && continue; rm "$f"; done',
  'files=(a "two words"); files+=(*.txt); for f in "${files[@]}"; do echo > "$f"; done',
  'for f in src/a src/x.js; do cp "$f" "docs/$(basename "$f" .js)"; done',
  'f=src/deep/a; mkdir -p "$(dirname "$f")" && cd "$(dirname "$f")" && echo x > a',
  'rm "$(realpath alias)" "$(pwd)/a"',
  'declare -r d=docs; rm -rf "${d:?}"/*',
  "bash <<'EOF'\ncd src\nrm a\nEOF\ncat a",
  "sort a > tmp && mv tmp a; { echo x; cat b; } > tmp && mv tmp b",
  "ls -la src && cat a; wc -l b && cat b",
  "exec > a 2>&1; echo x",
  "iconv -f utf8 -t utf8 a -o b",
  "echo 你好 > '说明 一.md'; cp a ./-b; mv -- -b b",
}

local function write(path, content)
  local file = assert(io.open(path, "w"))
  file:write(content)
  file:close()
end

local function make_project(root)
  for _, name in ipairs({ "", "/src", "/src/deep", "/docs", "/home", "/empty" }) do
    assert(uv.fs_mkdir(root .. name, 493))
  end
  for _, name in ipairs(FILES) do
    write(root .. "/" .. name, "<" .. name .. ">\n")
    uv.fs_utime(root .. "/" .. name, 1, 1)
  end
  assert(uv.fs_symlink(root .. "/b", root .. "/alias"))
  assert(uv.fs_symlink(root .. "/src/deep", root .. "/link"))
end

local function snapshot(folder, files)
  for _, path in ipairs(fs.paths_in(folder)) do
    local stat = uv.fs_lstat(path)
    if stat.type == "directory" then
      snapshot(path, files)
    else
      files[path] = stat.type == "link" and uv.fs_readlink(path) or stat.mtime.sec .. fs.read(path)
    end
  end
  return files
end

local function real_path(found)
  if found.unfollowed then
    return filepath.join(fs.real_path(filepath.parent(found.path)), filepath.name(found.path))
  end
  return fs.destination(found.path) or found.path
end

local function count_naming(effects, path)
  local count = 0
  for _, found in ipairs(effects) do
    for _, named in
      ipairs(found.effect ~= "read" and { found.real, real_path(found), found.path } or {})
    do
      if named == path or (found.tree and filepath.within(path, named)) then
        count = count + 1
        break
      end
    end
  end
  return count
end

local function compare(folder, seed, totals, command, sure)
  local root = folder.path .. "/" .. seed
  make_project(root)
  local before = snapshot(root, {})
  local reading = shell.read(command, { dialect = "bash", cwd = root, home = root .. "/home" })
  for _, found in ipairs(reading.effects) do
    found.real = real_path(found)
  end
  write(root .. ".sh", command)
  local output = folder.sh(
    ("cd %d && env -i PATH=/usr/bin:/bin HOME=$PWD/home bash ../%d.sh </dev/null 2>/dev/null | cat"):format(
      seed,
      seed
    )
  )
  local after = snapshot(root, {})
  local function complain(problem, path)
    table.insert(
      totals.problems,
      ("seed %d: %s %s: %q"):format(seed, filepath.within(path, root), problem, command)
    )
  end

  if reading.unknown or reading.programs[1] then
    totals.unknown = totals.unknown + 1
    return
  end
  for path in pairs(require("base.tables").merge(before, after)) do
    if before[path] ~= after[path] then
      totals.changed = totals.changed + 1
      if count_naming(reading.effects, path) == 0 then
        complain("changed, and was not named", path)
      end
    end
  end
  for _, found in ipairs(reading.effects) do
    local path = found.real
    local untouched = before[path] and before[path] == after[path]
    local namings = count_naming(reading.effects, path)
    if untouched and sure and DESTROYING[found.effect] and namings == 1 then
      complain("was not destroyed", path)
    elseif
      untouched
      and found.effect == "read"
      and namings == 0
      and (not found.partial or found.first_lines)
    then
      totals.shown = totals.shown + 1
      if not output:find(before[path]:match("<.*>"), 1, true) then
        complain("was not shown", path)
      end
    end
  end
end

describe("the reader and the real bash", function()
  it("agree on everyday commands", function()
    local folder = new_folder()
    finally(folder.remove)
    local totals = { problems = {}, unknown = 0, changed = 0, shown = 0 }
    for index, command in ipairs(EVERYDAY) do
      compare(folder, index, totals, command, true)
    end
    assert.same({ problems = {}, unknown = 0, changed = 21, shown = 4 }, totals)
  end)

  it("agree on what changes, and on what is shown", function()
    local folder = new_folder()
    finally(folder.remove)
    local totals = { problems = {}, unknown = 0, changed = 0, shown = 0 }
    for seed = 1, SEEDS do
      compare(folder, seed, totals, generate(seed))
    end
    print(
      ("# %d commands, %d unknown; %d changed files, %d shown"):format(
        SEEDS,
        totals.unknown,
        totals.changed,
        totals.shown
      )
    )
    assert.equal("", table.concat(totals.problems, "\n"))
    assert.is_true(
      totals.unknown < SEEDS / 8 and totals.changed > SEEDS / 2 and totals.shown > SEEDS / 40
    )
  end)
end)
