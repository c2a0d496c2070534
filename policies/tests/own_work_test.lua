-- `?` stands for a word that cannot be known.
local function claim(line)
  local words = {}
  for word in line:gmatch("%S+") do
    table.insert(words, word == "?" and "" or word)
  end
  local answer = decide("own_work", { program = table.remove(words, 1), arguments = words })
  answer.reason = nil
  return answer
end

local function all_claim(expected, lines)
  for _, line in ipairs(lines) do
    equal({ [line] = claim(line) }, { [line] = expected })
  end
end

local function all_format(expected, lines)
  for _, line in ipairs(lines) do
    equal({ [line] = claim(line).formats }, { [line] = expected })
  end
end

test("a formatter claims the paths that it is given, and no option's value", function()
  all_format({ "src" }, {
    "prettier --write src",
    "prettier --config conf/prettier.json --ignore-path .gitignore src -w",
    "black -l 100 -q src",
    "isort --profile black src",
    "gofmt -s -l -w src",
    "goimports -local example.com/app -w src",
    "go fmt src/...",
    "rustfmt --edition 2021 src",
    "ruff check --select I --fix src",
    "eslint --ext .js,.ts --fix src",
    "biome check --write src",
    "stylua --config-path=stylua.toml src",
    "clang-format-18 -i --style file src",
    "shfmt -i 2 -ci -w src",
    "terraform fmt -recursive src",
    "rubocop -A src",
    "swiftformat src --swiftversion 5.9",
    "ktlint -F src",
    "zig fmt src",
    "dart format src",
    "prettier --write ? src !src/vendor",
  })
end)

test("given no path, some format the working folder", function()
  all_format({ "." }, {
    "cargo fmt",
    "cargo fmt --all",
    "go fmt ./...",
    "ruff format --line-length 100",
    "deno fmt",
    "dprint fmt",
    "dotnet format",
    "mix format",
  })
  all_claim({}, { "black", "gofmt -w", "prettier --write" })
end)

test("what may narrow a formatter in a way that is not known leaves it no claim", function()
  all_claim({}, {
    "ruff format ?",
    "ruff format -",
    "ruff format --isolated a.py",
    "cargo fmt -p core",
    "cargo fmt --package=core",
    "prettier --write src/test_*.js",
    "npm run format -w web",
    "pnpm --filter web format",
    "uv run --directory api ruff format",
    "make -C docs fmt",
    "make fmt FILES=a.c",
  })
end)

test("a formatter that only looks claims nothing", function()
  all_claim({}, {
    "prettier --check .",
    "prettier src",
    "black --check .",
    "black --diff .",
    "isort --check-only .",
    "gofmt -l .",
    "cargo fmt --all -- --check",
    "ruff check .",
    "ruff format --diff",
    "eslint --fix-dry-run .",
    "biome format .",
    "clang-format a.c",
    "terraform fmt -check",
    "terraform fmt -write=false",
    "dotnet format --verify-no-changes",
    "mix format --check-formatted",
    "dart format --output=none .",
    "npm run format -- --check",
    "npm run format:check",
  })
end)

test("in a folder, a formatter claims only its own languages, or what a glob says", function()
  equal(claim("cargo fmt").endings, { ".rs" })
  equal(claim("prettier -w src/**/*.ts"), { formats = { "src" }, endings = { ".ts" } })
  equal(claim("prettier -w **/*.{js,css}"), { formats = { "." }, endings = { ".js", ".css" } })
  equal(claim("stylua lua/**"), { formats = { "lua" }, endings = { ".lua", ".luau" } })
end)

test("a formatter is found behind a runner", function()
  all_format({ "a" }, {
    "npx -y prettier@3 --write a",
    "npx.cmd @biomejs/biome@2 format --write a",
    "npm exec -- prettier --write a",
    "pnpm exec eslint --fix a",
    "pnpm dlx prettier --write a",
    "yarn prettier --write a",
    "bunx prettier --write a",
    "uv run --with black black a",
    "uv run python -m black a",
    "uvx ruff format a",
    "poetry run isort a",
    "bundle exec rubocop -a a",
    "python3.12 -m black a",
    "npx node_modules/.bin/prettier --write a",
    "npm run format -- a",
  })
end)

test("a conventional task formats the project", function()
  all_claim({ formats = { "." } }, {
    "npm run format",
    "npm run -s lint:fix",
    "pnpm fmt",
    "yarn run format",
    "make fmt test",
    "just fmt",
    "gradlew spotlessApply",
  })
end)

test("tests, builds and installs claim nothing", function()
  all_claim({}, {
    "npm test",
    "npm run build",
    "npm install prettier",
    "yarn add prettier --write a",
    "python format",
    "python -m pytest",
    "make",
    "cargo build",
    "npx ?",
    "npx",
  })
end)
