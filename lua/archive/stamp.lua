local uv = require("luv")

---A text that changes whenever the file is written or replaced.
---@param path string
---@return string? stamp nil if there is no such file
return function(path)
  local stat = uv.fs_lstat(path)
  return stat and ("%d:%d:%d.%09d"):format(stat.ino, stat.size, stat.mtime.sec, stat.mtime.nsec)
end
