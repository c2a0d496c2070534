local CUT = "[...truncated...]"

local function ask(facts, call)
  local limits = decide("limits/conversation", {})
  local known = { text = "", root = "/srv/shop", limits = limits, cut = CUT }
  known.call = call
    and wk.merge({ name = "bash", kind = "shell", paths = {}, arguments = {} }, call)
  return decide("showing", wk.merge(known, facts))
end

local function output_of(command, text, outcome, earlier)
  local facts =
    { step = "result", text = text, outcome = outcome or "ok", earlier_output = earlier }
  return ask(facts, { command = command }).text
end

local function lines(count, pattern)
  local made = {}
  for number = 1, count do
    made[number] = pattern
      :gsub("#", number)
      :gsub("@", ("abcdefghijklmnopqrstuvwxyz"):sub(number % 23 + 1, number % 23 + 4))
  end
  return table.concat(made, "\n") .. "\n"
end

local function has(shown, ...)
  for _, part in ipairs({ ... }) do
    equal(wk.contains(shown, part) and part or shown, part)
  end
end

test("the user's words are whole, or both ends if they are very long", function()
  local long = ("word "):rep(5000)
  equal(ask({ step = "user", text = long }).text, long)
  local shown = ask({ step = "user", text = "First." .. long .. long .. "Last." }).text
  has(shown, "First.", "\n" .. CUT .. "\n", "Last.")
end)

test("reading the repository through the shell shows no output, and is no work", function()
  for _, command in ipairs({
    "cat /srv/shop/src/a.js",
    "cd src && sed -n '1,200p' a.js | nl",
    'rg -n "make; npm (test)" src 2>&1 | head -20',
    "git --no-pager -C api diff HEAD~1 -- .; git status --short",
    "find . -name '*.lua' | xargs wc -l",
    'for f in src/*.js; do echo "== $f"; cat "$f"; done',
    "cat > run.sh <<'EOF'\nmake test\nEOF",
    "Get-Content src\\a.js | Select-Object -First 5",
  }) do
    local is_work = ask({ step = "call" }, { command = command }).is_work
    equal({ command, is_work, output_of(command, "text") }, { command, false })
  end
end)

test("a command is work if any part of it is", function()
  for _, command in ipairs({
    "DB=sqlite npm test 2>&1 | tail -20",
    "cat > a.sql <<EOF\nselect 1;\nEOF\npsql -f a.sql",
    'echo "node $(node -v)"',
    "git add -A && git commit -m 'cat'",
  }) do
    local is_work = ask({ step = "call" }, { command = command }).is_work
    equal({ command, is_work, output_of(command, "text") }, { command, true, "text" })
  end
end)

test("what is read from outside the repository is shown", function()
  for _, command in ipairs({ "tail logs/app.log", "cat /etc/os-release", "echo $JAVA_HOME" }) do
    equal(output_of(command, "found"), "found")
  end
end)

test("a file that a tool read or wrote is its name, unless that failed", function()
  local call = { name = "read", kind = "read", paths = { "a.js" } }
  equal(ask({ step = "call" }, call).text, "a.js")
  equal(ask({ step = "result", text = "code", outcome = "ok" }, call).text, nil)
  equal(ask({ step = "result", text = "not found", outcome = "failed" }, call).text, "not found")
end)

test("a file that a command writes out is cut, and what follows it is not", function()
  local command = "cat > a.js <<'EOF'\n" .. lines(300, "const a# = #") .. "EOF\nnode a.js --fast"
  local shown = ask({ step = "call" }, { command = command }).text
  has(shown, "cat > a.js", CUT, "EOF\nnode a.js --fast")
  equal(#shown < 300, true)
end)

test("of a long success, the verdict and what stands out in the middle are shown", function()
  local shown = output_of(
    "cargo build",
    lines(80, "   Compiling @ v1.#.0")
      .. lines(40, "npm warn deprecated @: use another")
      .. "warning: `ring` needs clang 15\n  set CC=clang-15 to build it\n"
      .. lines(80, "2026-03-02T09:15:#Z INFO copied # files")
      .. "缓存目录是 /data/cache\n"
      .. lines(80, "  ✓ handles the @ error (#ms)")
      .. "Finished in 41s"
  )
  has(shown, "needs clang 15", "set CC=clang-15", "/data/cache", "Finished in 41s", CUT)
  equal({ #shown < 1100, wk.contains(shown, "✓") }, { true, false })
end)

test("a deployment's few ticks are no noise", function()
  local uploads = lines(60, "Uploading chunk-#.js")
  has(output_of("deploy", uploads .. "✓ Live in region fra1\n" .. uploads .. "Done"), "fra1")
end)

test("of a long failure, both ends and the cause between them are shown", function()
  local shown = output_of(
    "pytest",
    "collected 400 items\n"
      .. lines(200, "tests/test_@.py::test_# PASSED")
      .. "E   OperationalError: no such table: carts\n"
      .. lines(200, "tests/test_@.py::test_# PASSED")
      .. "1 failed, 399 passed",
    "failed"
  )
  has(shown, "collected 400 items", "no such table: carts", "1 failed, 399 passed")
  equal(#shown < 1700, true)
end)

test("one long line keeps both ends, and a progress bar its last state", function()
  has(output_of("curl api", '{"region":"eu",' .. ('"x":1,'):rep(900) .. '"v":7}'), '"eu"', '"v":7}')
  equal(output_of("pull", "10%\r50%\r100%\r\n\r\ndone\r\n"), "100%\ndone")
end)

test("a repeated failure is shown as far as it differs", function()
  local same = lines(8, "FAIL the @ shelf holds its load")
  local shown =
    output_of("make", same .. "port 80 is taken\n9 failed", "failed", same .. "8 failed")
  equal(shown, "(without lines shown above)\nport 80 is taken\n9 failed")
end)

test("a to-do list is shown as far as it differs", function()
  local function todo(text, status)
    return { text = text, status = status }
  end
  local before = { todo("Sow", "in_progress"), todo("Water", "pending"), todo("Weed", "pending") }
  local function changes(todos)
    return ask({ step = "call", earlier_todos = before }, { kind = "todo", todos = todos }).text
  end
  equal(changes(before), nil)
  equal(changes({ todo("Sow", "completed"), before[2] }), "\n- completed: Sow\n- dropped: Weed")
end)
