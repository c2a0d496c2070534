---@meta
-- What can be asked of a host that is running. Each function that fails gives `nil, message`.

---@class LiveHost
---@field stat? async fun(session: string, paths: string[], concurrency: integer, timeout_ms: integer): (string|false)[]?, string? the versions of files that only the host can see
---@field save_settings? async fun(values: table): table?, string?
