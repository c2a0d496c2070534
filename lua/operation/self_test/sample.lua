-- Files for the trials to work on.
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local uv = require("luv")

local sample = { COMMIT = "b8fe14edb10639d7ecb64d4c82d21f7666e6cc74" }

local OWNER_ONLY = tonumber("600", 8)
-- In hexadecimal, as git stored them: a commit of plants.txt, which holds "basil\n".
local OBJECTS = {
  ["4b/ef3c3dca0143b72dd6f7ad09740b89d4e54805"] = [[
    78014bcac94f523063484a2ccecce102001d9a040b]],
  ["b8/fe14edb10639d7ecb64d4c82d21f7666e6cc74"] = [[
    78014bcecfcdcd2c51b0b46028294a4d5548314f32374a344c3334334d4d314a4c3349b330b64834493530314fb5
    304d324d314c3534314a35e64a2c2dc9c82f520857b029b7533050d0360002ae64b06125a9e8e25c01398979255c
    00bd8d1e69]],
  ["d7/b72a1f165ed2af4f838a4e047e85b5d1e142e3"] = [[
    78012b294a4d5530b6603034303033315128c849cc2b29d62ba92861f07e6f637b8ad179bbeeb5ef6b394bb83baf
    3cf56005005e5810e1]],
}

---Writes in place, as most programs do, and makes the folder if need be.
---@param path string
---@param content string
function sample.write(path, content)
  failure.check(fs.make_folder(filepath.parent(path), { unsynced = true }))
  local fd = failure.check(uv.fs_open(path, "w", OWNER_ONLY))
  local written, message = uv.fs_write(fd, content)
  uv.fs_close(fd)
  failure.check(written, ("cannot write %s: %s"):format(path, message))
end

---Makes a git repository with one commit, without the git program.
---@param folder string
---@return string root
function sample.repository(folder)
  local root = folder .. "/花园 garden"
  sample.write(root .. "/plants.txt", "basil\n")
  sample.write(root .. "/.git/HEAD", "ref: refs/heads/main\n")
  sample.write(root .. "/.git/config", "[core]\n\trepositoryformatversion = 0\n")
  sample.write(root .. "/.git/refs/heads/main", sample.COMMIT .. "\n")
  for name, digits in pairs(OBJECTS) do
    local bytes = digits:gsub("%s*(%x%x)", function(pair)
      return string.char(tonumber(pair, 16))
    end)
    sample.write(root .. "/.git/objects/" .. name, bytes)
  end
  return root
end

return sample
