-- The system that the engine runs on, for the few places where systems differ.
return { name = require("core.system").name }
