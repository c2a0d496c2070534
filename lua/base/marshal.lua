-- Plain Lua data as bytes, for another thread or process. Unlike JSON it keeps strings that are
-- not UTF-8, and tells integers from floats. Metatables are dropped.
return (require("core.marshal"))
