local new_project = dofile("tests/lua/shell/project.lua")
local patch = require("shell.patch")

local PATCH = [[
*** Begin Patch
*** Add File: new.txt
+*** Delete File: d.txt
*** Update File: a
@@
-$old
+new
*** Update File: b
*** Move to: src/b
*** Delete File: c.txt
*** End Patch]]
local PATCHED = "overwrite new.txt, edit a, move b, overwrite src/b, delete c.txt"
local DIFF = "--- a/src/x.js\t2020\n+++ b/src/x.js\n@@ -1 +1 @@\n-x\n+y\n--- a/b\n+++ /dev/null\n"

local CASES = {
  readers = {
    { "cat -n a -- -x", "read a, read -x" },
    { "cat --help a", "part a" },
    { 'cat "$F" a src /dev/null', "part a" },
    { "nl -b a -w 3 b", "read b" },
    { "tail -n 5 a; tail -n +2 b; tail -20 c.txt", "part a, part b, part c.txt" },
    { "grep -rn -A 3 a b src", "part b" },
    { "grep -e a -f b --include '*.js' c.txt", "part c.txt" },
    { "grep a", "" },
    { "rg -n -g '*.js' -t js a b; rg --files a", "part b" },
    { "rg --pre ./tool a", "run rg" },
    { "sed -n -e /a/p -e 2q b", "part b" },
    { "awk -F : -v a=1 '$3 > 5 || a { print $1 }' n=1 b", "part b" },
    { "jq -r --arg a b .name c.txt; jq -n a", "part c.txt" },
    { "cut -d : -f 1 a; sort -k 2 -t , b; tac c.txt", "part a, part b, part c.txt" },
    { "wc -l a; wc < a; grep -q x a; grep -rl x a; grep -c x < a; rg --count x a", "" },
    { "diff -U 3 a b; bat -r 1:5 c.txt; less d.txt", "part a, part b, part c.txt, part d.txt" },
  },
  ["programs that only look"] = {
    { "ls -la; pwd; test -f a; echo $X; printf '%s' a; which rm; stat a; find . -name a", "" },
    {
      "git status -s; git -C src --no-pager diff HEAD -- $F; git log -3; git branch -a; git stash list",
      "",
    },
    { "git diff --output=a", "run git" },
    { "git diff $X", "run git" },
    { "git -c core.pager=x log", "run git" },
    { "git branch -D x; git stash; git reset --hard", "run git, run git, run git" },
    { "npx prettier --write a", "run npx" },
    { "scripts/test a; ./rm a", "run test, run rm" },
    { "sort $X a", "part a, ?" },
    { "tree -L 2 -o a; uniq b c.txt", "overwrite a, overwrite c.txt" },
  },
  scripts = {
    { "sed 's/w/e/g; /we/,$ { y/w/e/; d }' a", "part a" },
    { "sed -n 'w b' a", "part a, run sed" },
    { "sed 's/x/y/w b' a", "part a, run sed" },
    { "sed 's/x/y/e' a", "part a, run sed" },
    { "sed -f script a", "part a, run sed" },
    { [[awk '{ print > "b" }' a]], "part a, run awk" },
    { [[awk '{ system("x") }' a]], "part a, run awk" },
    { [[awk '{ "x" | getline }' a]], "part a, run awk" },
    { "sed -i 's|a|b|' a missing src", "rewrite a" },
    { "sed -Ei -e '1i we' --expression=2d a b", "rewrite a, rewrite b" },
    { "sed -i '' s/a/b/ a", "rewrite a" },
    {
      "sed -i.bak s/a/b/ a; sed -i .old s/a/b/ b",
      "overwrite a.bak, rewrite a, overwrite b.old, rewrite b",
    },
    { "sed s/a/b/ a --in-place", "rewrite a" },
    { 'sed -i "s/a/$X/" a', "rewrite a, run sed" },
    { "perl -0777 -pi -e 's/a/${1}b/gs' a", "rewrite a" },
    { "perl -i -pe 's/a/unlink/e' a", "rewrite a, run perl" },
    { "perl -pi -e 's/a/@{[unlink]}/' a", "rewrite a, run perl" },
    { "perl script.pl -i a", "run perl" },
    { "ruby -pi -e 'sub(/a/, 1)' a; ruby x.rb b", "rewrite a, run ruby, run ruby" },
    { "yq -i .a=1 a; yq e .a=1 -i b; yq .a c.txt", "rewrite a, rewrite b, run yq" },
    { "sd a b c.txt; sd -p a b d.txt", "rewrite c.txt, run sd" },
    { "dos2unix a missing; dos2unix -n a b", "rewrite a, run dos2unix" },
    { "iconv -f gbk -t utf8 a -o b; iconv -f gbk a", "overwrite b" },
    { "gzip -9 a; gzip -k b; gzip -c b", "move a, run gzip, run gzip, run gzip" },
    { "gawk -i inplace '{ print }' a", "rewrite a" },
  },
  writers = {
    { "x | tee a /dev/null; tee -a b", "overwrite a, append b, run x" },
    { "rm -f a -- -b; rm -rf src", "delete a, delete -b, delete src/**" },
    { "trash src", "delete src/**" },
    { "rm -rf . src/..; rm --help a", "run rm" },
    {
      "unlink a; rmdir src empty; shred -u -n 1 b",
      "delete a, delete empty, overwrite b, delete b",
    },
    {
      "truncate -s 0 a; truncate -s 9 b; truncate -s +9 c.txt",
      "overwrite a, rewrite b, append c.txt",
    },
    { "dd if=missing of=a; sort -o a missing", "" },
    { "dd if=a of=b; dd of=a conv=notrunc", "overwrite b, rewrite a" },
    { "sort a -o b; sort -o a a; sponge c.txt", "overwrite b, rewrite a, overwrite c.txt" },
    {
      "touch -r a b; chmod +x a; chmod -x b; chmod -R 755 src",
      "touch b, touch a, touch b, touch src/**",
    },
    { "mkdir -p src/p/q; mkdir p/q", "touch src/p, touch src/p/q" },
    {
      "curl -fsSLo a -H 'A: b' http://x.invalid; curl -O http://x.invalid/b?q",
      "overwrite a, overwrite b, run curl, run curl",
    },
    {
      "curl -o /dev/null x; wget -qO- x; wget -O a x",
      "overwrite a, run curl, run wget, run wget",
    },
  },
  ["copies and moves"] = {
    {
      "cp a b; cp a b src; cp -t docs a",
      "overwrite b, overwrite src/a, overwrite src/b, overwrite docs/a",
    },
    { "cp missing a; cp src a; cp a b c.txt; cp a new/; mv a new/b", "" },
    { "make; cp built a", "overwrite a, run make" },
    { "cp /dev/null a; cp <(echo) b", "overwrite a, overwrite b" },
    { "cp -n a b; mv -n a b", "touch b" },
    { "cp -r src new", "overwrite new < src" },
    { "cp -a src docs", "overwrite docs/src < src" },
    { "cp -R src/. docs; cp -rT src empty", "overwrite docs < src, overwrite empty < src" },
    { "rm -rf docs && cp -r src docs", "delete docs/**, overwrite docs < src" },
    { "cp --backup a b", "run cp" },
    { 'cp "$X" a; cp b "$Y"', "overwrite a, ?" },
    { "git mv a src", "move a/**, overwrite src/a, run git" },
    { "git mv a b; git mv -n a new", "run git, run git" },
    { "mv a b", "move a/**, overwrite b" },
    { 'mv a "$X"', "move a/**, ?" },
    { "mkdir new && mv a new", "touch new, move a/**, overwrite new/a" },
    { "mv src docs/", "move src/**, overwrite docs/src < src" },
    { "mv -T src docs; mv src a", "" },
    { "install -m 755 a b; install -d new", "overwrite b, touch new" },
    {
      "ln -s a b; ln -s a new; ln -sf a c.txt; ln -sf ../a docs",
      "touch new, overwrite c.txt, overwrite docs/a",
    },
    { "ln -s a new; echo > new", "touch new, ?" },
    { "mv link new; rm new/z.js", "move link/**, overwrite new, ?" },
    { "cp -r src new; cp a new/deep", "overwrite new < src, overwrite new/deep, ?" },
    { "ln -sfn docs link", "overwrite link" },
    {
      "rsync -av src/ docs; rsync -a src empty; rsync -n a b",
      "overwrite docs < src, overwrite empty/src < src",
    },
    { "rsync -a --delete src/ docs; rsync a host:b", "overwrite docs < src, run rsync, run rsync" },
  },
  find = {
    {
      "find src -name '*.js' -type f ! -name 'y*' -delete",
      "delete src/deep/z.js, delete src/x.js",
    },
    { "find . -maxdepth 1 -iname 'C.*' -exec sed -i s/a/b/ {} +", "rewrite c.txt" },
    { [[find . -type d -name deep -exec rm -rf {} \;]], "delete src/deep/**" },
    { "find . -mtime +1 -delete", "run find, ?" },
    { "find . -name a -o -name b -exec rm {} +", "?" },
    { "find . -exec grep x {} + -exec tool {} +", "run tool" },
    { "find . -fprint a", "run find, ?" },
  },
  patches = {
    { "apply_patch <<'EOF'\n" .. PATCH .. "\nEOF", PATCHED },
    { "apply_patch <<EOF\n" .. PATCH .. "\nEOF", PATCHED },
    { "apply_patch '" .. PATCH .. "'", PATCHED },
    { "apply_patch <<EOF\n*** Begin Patch\n*** Delete File: $F\nEOF", "?" },
    { "x | apply_patch", "run x, run apply_patch, ?" },
    { "patch -p1 <<'EOF'\n" .. DIFF .. "EOF", "edit src/x.js, delete b" },
    { "patch --dry-run -p1 <<'EOF'\n" .. DIFF .. "EOF", "" },
    { "patch -p1 < a", "part a, run patch, ?" },
  },
}

describe("what programs do to files", function()
  local project
  setup(function()
    project = new_project()
  end)
  teardown(function()
    project.remove()
  end)

  for topic, cases in pairs(CASES) do
    for _, case in ipairs(cases) do
      it(("%s: %q"):format(topic, case[1]):gsub("%c", " "), function()
        assert.equal(case[2], project.summary(case[1]))
      end)
    end
  end

  it("tells a link from what it leads to", function()
    for command, unfollowed in pairs({
      ["rm -r link"] = true,
      ["rm -r link/"] = false,
      ["cp a b"] = false,
      ["rm link; echo > link"] = true,
      ["mv a b"] = true,
    }) do
      local effects = project.read(command).effects
      assert.equal(unfollowed, effects[#effects].unfollowed == true, command)
    end
  end)

  it("reads a patch by itself, with either line ending", function()
    local expected = {
      { effect = "overwrite", path = "/p/new.txt" },
      { effect = "edit", path = "/p/a" },
      { effect = "move", path = "/p/b", unfollowed = true },
      { effect = "overwrite", path = "/p/src/b" },
      { effect = "delete", path = "/p/c.txt", unfollowed = true },
    }
    assert.same(expected, patch.effects(PATCH, "/p"))
    assert.same(expected, patch.effects(PATCH:gsub("\n", " \r\n"), "/p"))
    assert.same({}, patch.effects(PATCH, nil))
  end)
end)
