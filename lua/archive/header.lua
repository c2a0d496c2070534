return require("hosts.dsh.header")
