-- The project's own instructions for agents, which its hosts give them anyway. It blocks.
local filepath = require("base.filepath")
local framing = require("model.framing")
local fs = require("base.fs")
local plain_text = require("place.plain_text")
local redact = require("redact")
local render = require("session.render")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local window = require("model.window")

---@class InstructionFile
---@field path string from the project's root
---@field text string redacted

local instructions = {}

-- Not CLAUDE.local.md: the rest of the team does not have what it says.
local NAMES = { "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md" }
local MAX_FILES = 12
local MAX_BYTES = 256 * 1024 -- far beyond what is shown, so that a secret across this cut is not

---@param path string
---@return string path with the letter case that its name has on disk
local function in_any_case(path)
  local folder, name = filepath.parent(path), filepath.name(path):lower()
  for _, other in ipairs(fs.kind(path) and {} or fs.paths_in(folder)) do
    if filepath.name(other):lower() == name then
      return other
    end
  end
  return path
end

---@param real string
---@return string? content nil unless it is a file of text
local function content_of(real)
  local bytes = fs.kind(real) == "file" and fs.read_part(real, 0, MAX_BYTES)
  if not bytes or bytes:find("\0", 1, true) then
    return nil
  end
  return text.trim(plain_text.clean(bytes))
end

---Claude Code takes in the file after an `@`, unless that stands in code.
---@param content string
---@return string[] paths of Markdown files
local function imports_in(content)
  local prose, paths = content:gsub("```.-```", ""):gsub("`[^`\n]*`", ""), {}
  for word in prose:gmatch("%S+") do
    table.insert(paths, word:match("^@(.*%.[mM][dD])%p?$"))
  end
  return paths
end

---@param project Project
---@return InstructionFile[] files each once, not yet redacted
local function find(project)
  local root = fs.real_path(project.root) or project.root
  local wanted = tables.filter_map(NAMES, function(name)
    return in_any_case(filepath.join(root, name))
  end)
  local files, met = {}, {}
  for _, path in ipairs(wanted) do -- it grows with each import
    local real = #files < MAX_FILES and not met[path] and fs.real_path(path) or nil
    local within = real and not met[real] and filepath.within(real, root)
    -- A link to a file of secrets is no set of instructions, and nor is Watchkeep's own memory.
    local is_prose = within
      and within:lower():find("%.md$")
      and not within:find("^%.agents/memory/")
    local content = is_prose and content_of(assert(real))
    met[path], met[real or path] = true, true
    if content and not met["\0" .. content] then
      met["\0" .. content] = true
      for _, import in ipairs(imports_in(content)) do
        table.insert(wanted, filepath.resolve(filepath.parent(path), import))
      end
      -- One that only names another adds nothing. Git writes a link so where there are none.
      if content:find("%s") or not (content == "" or content:lower():find("%.md$")) then
        table.insert(files, { path = within, text = content })
      end
    end
  end
  return files
end

---Cuts each file at a line's end, to its share of the tokens.
---@param project Project
---@param files InstructionFile[]
---@param max_tokens integer
---@return InstructionFile[] files without those of which nothing fits
function instructions.within(project, files, max_tokens)
  local needs = tables.filter_map(files, function(file)
    return text.tokens(file.text)
  end)
  local shares, fitted = window.share(max_tokens, needs), {}
  for index, file in ipairs(files) do
    local kept = render.lines_within(project, file.text, shares[index])
    if kept ~= tuning.marks(project).cut then
      table.insert(fitted, { path = file.path, text = kept })
    end
  end
  return fitted
end

---AGENTS.md, CLAUDE.md and the Markdown files that they import, as far as they are in the project.
---@param project Project
---@param by_request? boolean as for `redact.or_fail`
---@param tags table<string, true> the prompt's, which are escaped, as are the conversation's headings
---@return InstructionFile[] files within `instruction_tokens` together
function instructions.read(project, by_request, tags)
  ---@param said string
  ---@return string
  local function as_data(said)
    local redacted = redact.or_fail(project, said, by_request)
    return render.escape_headings(framing.escape_tags(redacted, tags), render.HEADINGS)
  end
  local files = tables.filter_map(find(project), function(file)
    return { path = as_data(text.escape(file.path)), text = as_data(file.text) }
  end)
  return instructions.within(project, files, tuning.conversation(project).instruction_tokens)
end

return instructions
