-- What the self-test tries, in order, and what a person can do if it fails. Each area has its
-- trial in cli/trials/.

---@type { area: string, remedy: string }[]
return {
  {
    area = "files",
    remedy = "Memory and archives may not be saved. Look for a full disk, or a virus scanner.",
  },
  {
    area = "locks",
    remedy = "Run only one host or command in a project at a time.",
  },
  {
    area = "watcher",
    remedy = "Notices may be wrong. Try the setting usePolling: true.",
  },
  {
    area = "sandbox",
    remedy = "The built-in policies do not need it. Approve no project's scripts on this system.",
  },
  {
    area = "git",
    remedy = "Ignore rules and moves of HEAD may not be followed. Use ignoredDirectories.",
  },
  {
    area = "search",
    remedy = "Memory or its search may not work. Look for a full disk, or a virus scanner.",
  },
  {
    area = "socket",
    remedy = "Only `serve --socket` needs it; DSH does not.",
  },
}
