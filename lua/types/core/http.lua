---@meta core.http

---@class HttpRequest
---@field url string
---@field headers string[] such as "Accept: application/json"
---@field body? string makes it a POST
---@field proxy? string
---@field no_proxy? string hosts that are reached without it, as in NO_PROXY
---@field certificates? string PEM, the only ones trusted; left out, the TLS library decides
---@field connect_ms integer
---@field timeout_ms integer for the whole exchange
---@field most_bytes integer of the response's body

---@class HttpResponse
---@field outcome "answered"|"stopped"|"timed_out"|"too_large"|"cut_off"|"untrusted"|"unreachable"|"no_library"
---@field message string why there is no answer
---@field status integer 0 if none came
---@field retry_after integer seconds; 0 or less if the server named no time to come
---@field redirect? string it is never followed
---@field body string

---@class core.http
local http = {}

---Blocks. It takes neither proxies nor certificates from this process's environment.
---@param request HttpRequest
---@return HttpResponse
function http.exchange(request) end

---Ends every exchange of this process within a moment, and all later ones at once.
function http.stop() end

---@return boolean
function http.is_stopped() end

return http
