-- The proxy and the certificates that an environment asks for. It reads files, so it blocks.
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local system = require("base.system")
local tables = require("base.tables")
local text = require("base.text")
local variables = require("base.variables")

---@class Network
---@field proxy? string
---@field proxy_variable? string
---@field no_proxy? string
---@field certificates? string none for plain HTTP, or for Windows' own store

local network = {}

local MAX_FILE_BYTES = 8 * 1024 * 1024

local SYSTEM_BUNDLES = {
  "/etc/ssl/certs/ca-certificates.crt", -- Debian, Ubuntu, Alpine, Arch, NixOS
  "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", -- Fedora, RHEL
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem", -- openSUSE
  "/etc/ssl/cert.pem", -- macOS
}

---@param path string
---@return string? certificates
local function certificates_in(path)
  local content = filepath.is_absolute(path) and fs.read(path, MAX_FILE_BYTES) or ""
  if content:find("-----BEGIN CERTIFICATE-----", 1, true) then
    return text.clean(content)
  end
  return nil
end

---@param environment Environment
---@return string[] those that are to be trusted in place of the system's
local function named_certificates(environment)
  local found = {}
  local file, name =
    variables.first(environment, "SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE")
  if file then
    local problem = "%s must be the full path of a file of PEM certificates, and %s is not"
    found[1] = failure.check(certificates_in(filepath.native(file)), problem:format(name, file))
  end
  for folder in variables.folders(environment, "SSL_CERT_DIR") do
    tables.extend(found, tables.filter_map(fs.paths_in(filepath.native(folder)), certificates_in))
  end
  return found
end

---@param environment Environment
---@return string?
local function trusted(environment)
  local found = named_certificates(environment)
  if not found[1] and system.name == "windows" then
    return nil
  end
  for _, bundle in ipairs(SYSTEM_BUNDLES) do
    found[1] = found[1] or certificates_in(bundle)
  end
  local extra = variables.first(environment, "NODE_EXTRA_CA_CERTS")
  table.insert(found, extra and certificates_in(filepath.native(extra)) or nil)
  failure.check(
    found[1],
    "this system has no certificates to check a server by; install ca-certificates, or set SSL_CERT_FILE"
  )
  return table.concat(found, "\n")
end

---Throws a failure if TLS is needed and there is nothing to check it by.
---@param environment Environment
---@param is_secure boolean the URL is an https one
---@return Network
function network.of(environment, is_secure)
  local own = is_secure and "https_proxy" or "http_proxy"
  local proxy, name = variables.first(environment, own, own:upper(), "all_proxy", "ALL_PROXY")
  local needs_trust = is_secure or text.starts_with((proxy or ""):lower(), "https://")
  return {
    proxy = proxy,
    proxy_variable = name,
    no_proxy = variables.first(environment, "no_proxy", "NO_PROXY"),
    certificates = needs_trust and trusted(environment) or nil,
  }
end

return network
