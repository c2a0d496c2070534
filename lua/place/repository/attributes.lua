-- Whether git turns a file's CRLF into LF, by its attributes and by core.autocrlf.
local filepath = require("base.filepath")
local fs = require("base.fs")
local git = require("core.git")
local text = require("base.text")

---@alias LineEndRule { pattern: string, text: string?, eol: string? }

---@class GitAttributes
---@field private checkout WorkingTree
---@field private rules table<string, LineEndRule[]> by the file that holds them
local Attributes = {}
Attributes.__index = Attributes

local TEXT_BY_WORD = {
  ["text"] = "always",
  ["crlf"] = "always",
  ["crlf=input"] = "always",
  ["text=auto"] = "auto",
  ["-text"] = "never",
  ["-crlf"] = "never",
  ["binary"] = "never",
  ["!text"] = "unspecified",
}

---@param checkout WorkingTree
---@return GitAttributes
function Attributes.new(checkout)
  return setmetatable({ checkout = checkout, rules = {} }, Attributes)
end

---@param content string
---@return LineEndRule[] rules the strongest first
local function parse(content)
  local rules = {}
  for line in text.without_mark(content):gmatch("[^\r\n]+") do
    local pattern, words = line:match('^%s*"([^"]*)"(.*)')
    if not pattern then
      pattern, words = line:match("^%s*([^#%s]%S*)(.*)")
    end
    local rule = { pattern = pattern }
    for word in (words or ""):gmatch("%S+") do
      rule.text = TEXT_BY_WORD[word] or rule.text
      rule.eol = word:match("^eol=(.+)") or word:match("^[!-]eol$") or rule.eol
    end
    if rule.text or rule.eol then
      table.insert(rules, 1, rule)
    end
  end
  return rules
end

---@private
---@param name string
---@return { file: string, name: string }[] sources the strongest first, with the name as each sees it
function Attributes:sources(name)
  local checkout = self.checkout
  local sources = { { file = filepath.join(checkout.workdir, ".gitattributes"), name = name } }
  local folder = ""
  for step in name:gmatch("[^/]+/") do
    folder = folder .. step
    local file = filepath.join(checkout.workdir, folder .. ".gitattributes")
    table.insert(sources, 1, { file = file, name = name:sub(#folder + 1) })
  end
  local _, common = checkout.repository:folders()
  table.insert(sources, 1, { file = common .. "/info/attributes", name = name })
  local own = checkout.config["core.attributesfile"]
  local global = own and filepath.resolve(checkout.workdir, filepath.expand_home(own))
    or git.user_file("attributes")
  if global then
    table.insert(sources, { file = global, name = name })
  end
  return sources
end

---@param name string relative to the working tree
---@param binary boolean what its content looks like
---@return boolean
function Attributes:converts(name, binary)
  local fold_case = self.checkout:setting("core.ignorecase", false)
  local as_text, eol
  for _, source in ipairs(self:sources(name)) do
    self.rules[source.file] = self.rules[source.file] or parse(fs.read(source.file) or "")
    for _, rule in ipairs(self.rules[source.file]) do
      local subject = rule.pattern:find("/") and source.name or filepath.name(name)
      if git.matches(rule.pattern:gsub("^/", ""), subject, fold_case) then
        as_text, eol = as_text or rule.text, eol or rule.eol
      end
    end
  end
  if as_text == "never" then
    return false
  elseif as_text == "auto" then
    return not binary
  elseif as_text == "always" or eol == "lf" or eol == "crlf" then
    return true
  end
  return self.checkout:setting("core.autocrlf", false) and not binary
end

return Attributes
