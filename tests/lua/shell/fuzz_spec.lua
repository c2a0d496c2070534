-- Damaged and hostile text. None of it is ever given to a shell.
local filepath = require("base.filepath")
local generate = dofile("tests/lua/shell/generator.lua")
local new_project = dofile("tests/lua/shell/project.lua")
local patch = require("shell.patch")

local SEEDS = tonumber(os.getenv("SHELL_SEEDS")) or 5000
local TOKENS =
  { " ", " ", "\n", "\t", "\r\n", "\255", "é", "\\\n", "\n*** Move to: ", "\n--- a\n+++ b\n" }
for token in
  ([==[
  ' " ` \ $ ( ) { } [ ] < > | & ; # * ? ~ ! = , .. / % - -- $( ${ $(( )) (( [[ ]] $' \x \0 << <<- <<< E
  && || ;; >& <( 2> {1..3} [:alpha:] [! $@ "$@" $1 $X "" x= x+= x[ x=( "${x[@]}" ${x:?} if then else fi for in do done while
  case esac function f() time eval exec exit return break continue set shift local unset read cd pushd
  popd source trap printf -v -e -i -n -o -c -t -r -p -O -I -d -name -exec -delete {} + s/a/b/ of= a src
]==]):gmatch("%S+")
do
  table.insert(TOKENS, token)
end
local PROGRAMS = {}
for name in
  ([[
  cat nl head tail grep rg jq sort uniq less tree sed awk perl rm rmdir shred truncate tee touch mkdir chmod
  dd cp mv install ln rsync curl wget patch apply_patch find git env sudo xargs timeout time command bash
  cd pushd popd eval exec source set read printf export trap test [ dirname basename realpath ls wc
  yq sd dos2unix iconv gzip ruby trash
]]):gmatch("%S+")
do
  table.insert(PROGRAMS, name)
end
local ARGUMENTS = {}
for word in
  ([[
  a b src src/ . .. / '' - -- $X "$X" * {} + \; -e -i -n -o -c -t -r -p -p1 -O -I -d -f -s -T -C -D -a -v 0 1,5p
  -name -type f -exec -delete -maxdepth rm s/a/b/ inplace of=a if=b --arg <a <<<x pipefail
]]):gmatch("%S+")
do
  table.insert(ARGUMENTS, word)
end

local function pick(list)
  return list[math.random(#list)]
end

local function damaged(seed)
  local text = generate(seed)
  if seed % 3 == 0 then
    text = pick(PROGRAMS)
    for _ = 1, math.random(0, 6) do
      text = text .. " " .. pick(ARGUMENTS)
    end
    return text
  end
  for _ = 1, math.random(8) do
    local at = math.random(0, #text)
    text = text:sub(1, at) .. pick(TOKENS) .. text:sub(at + math.random(3))
  end
  return text
end

---Lua's instructions stand in for time, which depends on the machine.
local function within_bounds(work, text)
  debug.sethook(function()
    error("it does not end")
  end, "", 30000000)
  local finished, result = pcall(work, text)
  debug.sethook()
  assert(finished, ("%s, on %q"):format(result, text:sub(1, 400)))
  return result
end

describe("the reader, on text that makes no sense", function()
  local project
  setup(function()
    project = new_project()
  end)
  teardown(function()
    project.remove()
  end)

  it("ends, gives sound paths, and changes nothing", function()
    local listing = "find . -printf '%p %s %T@\n' | sort"
    local before, effects = project.sh(listing), 0
    for seed = 1, SEEDS do
      local text = damaged(seed)
      for _, found in ipairs(within_bounds(project.read, text).effects) do
        effects = effects + 1
        assert(found.path == filepath.normalise(found.path) and not found.path:find("\0"), text)
      end
      patch.effects(text, project.path)
    end
    assert.is_true(effects > SEEDS / 4)
    assert.equal(before, project.sh(listing))
  end)

  it("ends on any token repeated", function()
    for _, token in ipairs(TOKENS) do
      within_bounds(project.read, "rm " .. token:rep(20000))
      within_bounds(project.read, (token .. " "):rep(5000))
    end
  end)

  it("ends on what would grow without bound", function()
    for _, text in ipairs({
      "a=xx; " .. ("a=$a$a; "):rep(100) .. "rm $a",
      "rm " .. ("{a,b}"):rep(35),
      ("for i in {1..999}; do "):rep(8) .. "rm a" .. ("; done"):rep(8),
      "f() { f | f & f; }; f",
      "a='eval $a; eval $a'; eval $a",
      ("env "):rep(5000) .. "rm a",
      "rm " .. ("*/../"):rep(100) .. "*",
      "rm " .. ("?"):rep(500),
    }) do
      assert.is_true(within_bounds(project.read, text).unknown, text:sub(1, 60))
    end
    local name = ("a"):rep(200)
    assert.equal(2, #project.read(("touch %s; rm %sb"):format(name, ("*a"):rep(60))).effects)
  end)
end)
