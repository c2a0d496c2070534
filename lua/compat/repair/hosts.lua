return { refuse_if_running = require("hosts.dsh.running").refuse_if_any }
