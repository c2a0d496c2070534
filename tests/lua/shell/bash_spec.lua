local new_project = dofile("tests/lua/shell/project.lua")
local shell = require("shell")

local CASES = {
  ["lists and quotes"] = {
    { "", "" },
    { "echo x > a; echo y >> b\ncat c.txt", "overwrite a, append b, read c.txt" },
    { "echo '> a' \"> b\" \\> c # > d", "" },
    { "echo a#b > a", "overwrite a" },
    {
      [[rm 'two words' two\ words "two "words $'two\x20words']],
      ("delete two words, "):rep(3) .. "delete two words",
    },
    { [[rm "a\b" "\$a" $"b"]], [[delete a\b, delete $a, delete b]] },
    { "rm \\\n  a \\\n  b", "delete a, delete b" },
    { "r\\\nm a &&\n\n # why\n rm b", "delete a, delete b" },
    { "echo x > a\r\necho y > b", "overwrite a\r, overwrite b" },
    { "cat > a <<EOF\r\nrm b\r\nEOF\r\nrm c.txt", "overwrite a, delete c.txt" },
    { "sleep 1 && echo x > a & cat b", "overwrite a &, read b" },
    { "false && rm a; true || rm b", "" },
    { "make || rm a", "delete a, run make" },
    { "exit 0; rm a", "" },
    { "coproc job { rm a; }", "delete a &" },
    { "! time rm a", "delete a" },
  },
  ["syntax errors"] = {
    { "rm a\necho 'open", "delete a, ?" },
    { "rm a; echo 'open", "?" },
    { "rm a; fi", "?" },
    { "rm !(a)", "?" },
    { "echo >", "?" },
    { "rm a &&", "?" },
    { "rm a\0b", "?" },
  },
  redirections = {
    { ">a >|b 2>c.txt &>d.txt", "overwrite a, overwrite b, overwrite c.txt, overwrite d.txt" },
    { "echo x>a 2>>b &>>c.txt", "overwrite a, append b, append c.txt" },
    { "echo 2 >&2 2>&1 3>&- >/dev/null 2>/dev/stderr </dev/tty", "" },
    { "echo x >&a", "overwrite a" },
    { "exec {log}>a 3<>b", "overwrite a, rewrite b" },
    { "exec >a; cat b", "overwrite a, part b" },
    { 'echo x > "$OUT"; rm a', "delete a, ?" },
    { "echo x > src", "" },
    { "tee a < missing", "" },
    { "{ cat a; echo; } > b", "overwrite b" },
    { "[[ a > b && ( $x =~ ^(a|b)$ ) ]] && (( a > b ))", "" },
    { "[ a > b ]", "overwrite b" },
    { "echo $(( 1 > 2 )) ${x:->a}", "" },
    { "((rm a); rm b)", "delete a, delete b" },
  },
  ["here-documents"] = {
    { "cat > a <<EOF\nrm b\nEOF\nrm c.txt", "overwrite a, delete c.txt" },
    { "cat <<'EOF' >a\n$(rm b) `rm b`\n EOF\nEOF", "overwrite a" },
    { "cat <<EOF\n$(rm a) '`rm b`' \\$(rm c.txt)\nEOF", "delete a, delete b" },
    { "cat <<-EOF\n\trm a\n\tEOF\nrm b", "delete b" },
    { "cat <<A <<\\B; rm a\nB\nA\nrm b\nB\nrm c.txt", "delete a, delete c.txt" },
    { "cat <<EOF\nx\\\nEOF\nrm a\nEOF", "" },
    { "cat > a <<EOF\nrm b", "overwrite a" },
    { "git commit -m \"$(cat <<'EOF'\nDon't (rm a\nEOF\n)\" && rm b", "delete b, run git" },
    { "x=$(cat <<EOF\nrm a\nEOF); rm b", "delete b" },
    { "python3 - <<'PY'\nopen('a', 'w')\nPY", "run python3" },
    { "bash <<EOF\nrm a\nEOF\nsh -es <<'EOF'\nf=b; rm $f\nEOF", "delete a, delete b" },
    { "bash <<EOF\nrm $f\nEOF", "run bash, ?" },
    { "bash x.sh <<EOF\nrm a\nEOF", "run bash" },
    { "cat > a <<EOF\n```js\nrun(1)\n```\nEOF\nrm b", "overwrite a, delete b, ?" },
    { "cat > a <<EOF\none ` and one $(\nEOF", "overwrite a, ?" },
    { 'echo "call `run(1)`" > a', "overwrite a, ?" },
    { "tee a <<< 'rm b'", "overwrite a" },
  },
  folders = {
    { "cd src && rm x.js; rm ../a", "delete src/x.js, delete a" },
    { "(cd src; rm a); rm b", "delete src/a, delete b" },
    { "{ cd src; }; rm a", "delete src/a" },
    { "cd src | true; cd docs & rm a", "delete a" },
    { "cd missing; rm a", "delete a" },
    { "cd missing && rm a", "" },
    { "cd src || exit 1; cat x.js", "read src/x.js" },
    { "make; cd built && rm a", "delete built/a, run make" },
    { "make; cd built; rm a", "run make, ?" },
    { "make; cd built || exit; rm a", "delete built/a, run make" },
    { "set -euo pipefail; make; cd built; rm a", "delete built/a, run make" },
    { "make && cd src; rm a", "run make, ?" },
    { "mkdir -p new/er && cd new/er\necho > a", "touch new, touch new/er, overwrite new/er/a" },
    { "make && mkdir new; cd new; rm a", "touch new, run make, ?" },
    { 'cd "$DIR"; rm a ~/notes', "delete home/notes, ?" },
    { "cd; rm notes; cd -; rm a", "delete home/notes, delete a" },
    { "pushd src; pushd deep; popd; rm a; popd; rm a", "delete src/a, delete a" },
    { "popd; rm a", "?" },
    { "rm missing/../a", "?" },
    {
      "rm link/../x.js; cd link; rm ../y.js; cd ..; rm a",
      "delete src/x.js, delete src/y.js, delete a",
    },
    { "source .venv/bin/activate && rm a", "delete a, run source" },
    { ". ./setup.sh; rm a", "run ., ?" },
    { "source scripts/env.sh && rm a", "delete a, run source" },
    { 'eval "$(pyenv init -)"; rm a', "delete a, run pyenv, ?" },
    { 'eval "$(tool)"; rm a', "run tool, ?" },
  },
  conditions = {
    { "[ -f a ] || cp b a; test -e a || rm a; [ ! -d src ] && rm a; [ -f src ] && rm a", "" },
    { "[ -f new ] || cp b new; [ -f new ] || rm a", "overwrite new" },
    { "if [[ ! -e a ]]; then echo > a; else cat a; fi", "read a" },
    { "[ -d src ] && cd src; rm a", "delete src/a" },
    { 'for f in *.txt; do [ "$f" = c.txt ] && continue; rm "$f"; done', "delete d.txt" },
    { 'f=; [ -z "$f" ] || rm a; [[ $f != x ]] || rm b', "" },
    { "[[ a == * ]] && rm a; [[ a < b ]] || rm b", "delete a, delete b" },
    { '[ -f "$X" ] || rm a; [ -f a -a -f x ] || rm b', "delete a, delete b" },
    { "make; [ -f a ] || rm b", "delete b, run make" },
    { "sleep 9; [ -f done ] && rm a", "delete a" },
    { "while [ -f a ]; do :; done; rm b", "delete b" },
    { "if make || exit; then cat a; fi", "part a, run make" },
  },
  ["compound commands"] = {
    {
      "if make; then rm a; elif x; then rm b; else cat c.txt; fi",
      "delete a, delete b, part c.txt, run make, run x",
    },
    { "if x; then cd src; fi; rm a", "run x, ?" },
    {
      "if x; then mv a b; else mv a c.txt; fi",
      "move a/**, overwrite b, move a/**, overwrite c.txt, run x",
    },
    { "for f in a b; do cat $f; done", "read a, read b" },
    {
      'for f in *.txt\ndo mv "$f" "${f%.txt}.md"; done',
      "move c.txt/**, overwrite c.md, move d.txt/**, overwrite d.md",
    },
    { 'for f in src/*.js; do rm "${f##*/}"; done', "delete x.js, delete y.js" },
    { "for f in a b; do rm $f; break; done", "delete a" },
    { "for f in $(ls); do rm $f; done", "?" },
    { "for ((i = 0; i > 3; i++)); do rm a; done", "delete a" },
    { 'while read -r f; do rm "$f"; done < a', "part a, ?" },
    { "until x; do rm a; cd src; done", "delete a, run x, run x, ?" },
    { "case $1 in a|b) rm a ;; (*) rm b; esac", "delete a, delete b" },
    { "clean() { rm a; }", "" },
    { 'function clean { rm "$@"; }; clean a b', "delete a, delete b" },
    { 'f=a; g() { local f=b; rm "$f" $1; }; g c.txt; rm $f', "delete b, delete c.txt, delete a" },
    { "f() { f; }; f", "?" },
  },
  expansion = {
    {
      'rm ~/a "$HOME/b" ${PWD}/c "$(pwd)/d" "~"',
      "delete home/a, delete home/b, delete c, delete d, delete ~",
    },
    { "rm ~root/a", "?" },
    { "f=a; g=$f.bak; export h=~/x; rm $g $h", "delete a.bak, delete home/x" },
    { "f='a b'; rm $f \"$f\"", "delete a, delete b, delete a b" },
    { "f=a rm $f; rm $f", "?" },
    { "f=a; read f; rm $f", "?" },
    { "f=1; ((f++)); rm $f", "?" },
    { "f=a; x && f=b; rm $f", "run x, ?" },
    { "f=a,b; IFS=,; rm $f", "?" },
    { "f=(a $(rm b)); rm ${f[0]}", "delete b, ?" },
    {
      [[f=(a 'two words'); f+=(c.*); for g in "${f[@]}"; do rm "$g"; done]],
      "delete a, delete two words, delete c.txt",
    },
    { 'f=(a); f[0]=b; rm "${f[@]}"', "?" },
    { 'f=(a); x && f+=(b); rm "${f[@]}"', "run x, ?" },
    { 'f=(a); mapfile f; rm "${f[@]}"', "?" },
    { 'declare -r f=a; rm "${f:?}"; declare -u g=b; rm $g', "delete a, ?" },
    {
      'f=src/x.js; rm "$(dirname $f)/y.js" "$(basename $f .js)" "$(dirname a)/b" `realpath link`/z.js',
      "delete src/y.js, delete x, delete b, delete src/deep/z.js",
    },
    { 'rm "$(pwd >&2)/a" "$(pwd >/dev/null)/a" "$(dirname "$0")/a"', "?" },
    { 'cd "$(git rev-parse --show-toplevel)" && rm a', "?" },
    { "cp a{,.bak}", "overwrite a.bak" },
    {
      "rm {a,x{1..2}} {08..09} {} '{a,b}'",
      "delete a, delete x1, delete x2, delete 08, delete 09, delete {}, delete {a,b}",
    },
    { "rm {1..99999}", "?" },
    { "rm *.txt '*.js' *.none", "delete c.txt, delete d.txt, delete *.js, delete *.none" },
    { "rm ? [!c].txt .h*", "delete a, delete b, delete d.txt, delete .hidden" },
    { "rm */a src/**/*.js", "delete docs/a, delete src/deep/z.js" },
    {
      "echo > e.txt; rm c.txt; cat *.txt",
      "overwrite e.txt, delete c.txt, read d.txt, read e.txt",
    },
    { "mv src lib; rm lib/*", "move src/**, overwrite lib < src, ?" },
    { "shopt -s globstar; rm **/*.js", "?" },
    { 'echo "$(rm a)" `rm b` ${x:-$(rm c.txt)}', "delete a, delete b, delete c.txt" },
    { "diff <(sort a) b > >(tee c.txt)", "part a, overwrite c.txt, part b" },
    { "$EDITOR a; rm b", "delete b, ?" },
    { "eval 'rm a'", "delete a" },
    { 'eval "$X"; rm a', "?" },
    { "trap 'rm a' EXIT", "?" },
  },
  wrappers = {
    { "bash -lc 'cd src && rm x.js'; rm a", "delete src/x.js, delete a" },
    { [[sh -c 'rm "$1"' sh a]], "delete a" },
    { "f=a bash -euo pipefail -c 'rm $f'", "delete a" },
    { "f=a; bash -c 'rm $f'", "?" },
    { 'bash -c "$X"', "run bash, ?" },
    { "bash build.sh", "run bash" },
    { "A=1 env -u B C=2 nohup nice -n 5 timeout -s KILL 5 command /bin/rm a", "delete a" },
    { "echo x | sudo -u root tee a", "overwrite a" },
    { "env -C src rm a", "delete src/a" },
    { "command -v rm a", "" },
    { "exec rm a; rm b", "delete a" },
    { "ls | xargs rm", "?" },
    { "ls | xargs -I{} cp {} a", "overwrite a, ?" },
    { "ls | xargs grep x", "" },
  },
  ["what reaches the output"] = {
    { "cat a b 2>&1", "read a, read b" },
    { "cat < a", "read a" },
    { "cd src && cat x.js && echo --- && cat y.js", "read src/x.js, read src/y.js" },
    { "cat missing && cat a", "read missing, part a" },
    { "make && cat a; cat b", "part a, read b, run make" },
    { "make || exit; cat a", "part a, run make" },
    { "set -e; make; cat a", "part a, run make" },
    { "cat a | grep x", "part a" },
    { "ls -la src && cat a; ls missing && cat b", "read a, part b" },
    { "git stash; cat a; git stash pop", "part a, run git, run git" },
    { "x=$(cat a)", "part a" },
    { "cat a >&2", "part a" },
    { "cat a > b; cat a >/dev/null; cat a | sort > c.txt", "overwrite b, overwrite c.txt" },
    { "node x.js < a", "part a, run node" },
    {
      "head a; head -n 80 a; head -5 a; sed -n '1,200p' a",
      "first 10 of a, first 80 of a, first 5 of a, first 200 of a",
    },
    { "nl -ba a | sed -n 1,90p; cat a | head -3", "first 90 of a, first 3 of a" },
    {
      "head -n -5 a; head -c 5 a; sed -n 2,9p a; head a | wc; cat a b | head",
      ("part a, "):rep(5) .. "part b",
    },
    { "x && head a; cat a | head | tail -1", "part a, part a, run x" },
  },
}

describe("reading bash", function()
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

  it("gives a program its arguments and its folder", function()
    assert.same(
      {
        {
          name = "git",
          arguments = { "commit", "-m", "One\n\nTwo", false, "x.js" },
          cwd = project.path .. "/src",
        },
      },
      project.read(
        "cd src; env A=1 /opt/Git.exe commit -m \"$(cat <<'E'\nOne\n\nTwo\nE\n)\" $X x.*"
      ).programs
    )
  end)

  it("knows no relative path without a folder, and no ~ without a home", function()
    assert.same(
      { effects = { { effect = "overwrite", path = "/no/such/b" } }, programs = {}, unknown = true },
      shell.read("echo > a; echo > ~/a; echo > /no/such/b", { dialect = "bash" })
    )
  end)

  it("tells what may take long", function()
    assert.is_nil(project.read("cat a").waits)
    for _, command in ipairs({
      "sleep 5",
      "while x; do :; done",
      "for i in 1; do :; done",
      "tail -f a",
    }) do
      assert.is_true(project.read(command).waits, command)
    end
  end)

  it("reads a here-document of megabytes, up to the limit", function()
    local body = ("rm b; echo $x \\$(y) 'and more'\n"):rep(100000)
    assert.equal(
      "overwrite a, delete c.txt",
      project.summary("cat >a <<E\n" .. body .. "E\nrm c.txt")
    )
    assert.equal("?", project.summary("cat >a <<E\n" .. body .. body .. "E"))
  end)

  it("gives up past its depth, and past its count of words", function()
    assert.equal("delete a", project.summary(("( "):rep(30) .. "rm a" .. (" )"):rep(30)))
    assert.equal("?", project.summary(("( "):rep(50) .. "rm a" .. (" )"):rep(50)))
    assert.equal("delete a, ?", project.summary("rm a\n" .. ("echo x\n"):rep(20000)))
  end)

  it("knows the top of a repository", function()
    project.sh("git init -q src")
    local summary = project.summary('cd src/deep; rm "$(git rev-parse --show-toplevel)/x.js"')
    project.sh("rm -rf src/.git")
    assert.equal("delete src/x.js", summary)
  end)

  it("reads what comes after a loop that is too long to follow", function()
    assert.equal(
      "delete a",
      project.summary("for i in {1..300}; do for j in {1..300}; do echo $i $j; done; done; rm a")
    )
  end)

  it("counts comments and continued lines against its limit", function()
    for _, line in ipairs({ "#\n", "\\\n" }) do
      assert.equal("?", project.summary(line:rep(30000) .. "rm a"))
    end
  end)

  it("does not list a huge folder", function()
    project.sh("mkdir many && cd many && seq 5001 | xargs touch")
    assert.equal("delete a, ?", project.summary("rm many/* a"))
    project.sh("rm -r many")
  end)
end)
