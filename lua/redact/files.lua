-- Files that exist to hold secrets. No rule can be trusted to find every value in one.
local expression = require("redact.expression")
local filepath = require("base.filepath")
local fs = require("base.fs")
local uv = require("luv")

local files = {}

-- The last parts of a path, with what editors and backups add to a name.
local SECRETS_PATH = [=[ (?i) (?: \A | [/\\] ) \#? (?:
    \.env (?: [._-] [^/]* )? | \.envrc | \.flaskenv | \.dev\.vars (?: \.[^/]+ )? | [^/]+ \.env
    (?: \.(?:local|dev|prod)\w* )?
  | env \. (?: local | dev | development | prod | production | staging )
  | (?: [^/]* [._-] )? (?: secrets? | credentials? | creds | passwords ) (?: [._-] [^/]* )?
    \. (?: ya?ml | json | toml | ini | conf | cfg | properties | xml | txt | csv | env | xcconfig | plist )
  | \.? (?: secrets? | credentials | passwords? ) | \.secrets? \. [^/]+ | [\w-]+ \.
  (?: secrets? | token | password )
  | \.? secrets / (?: [^/]+ / )? [^/.]+ (?: \. (?: ya?ml | json | txt ) )?
  | [._] netrc | \.pgpass | pgpass\.conf | \.pg_service\.conf | \.my(?:login)?\.cnf | \.?htpasswd | \.authinfo
  | \.npmrc | \.yarnrc\.yml | \.pypirc | \.git-credentials | \.dockercfg | \.s3cfg | \.boto
  | \.vault[_-]\w+ (?:\.txt)?
  | \.terraformrc | [^/]+ \. (?: tfvars (?:\.json)? | tfstate ) | vault\.ya?ml
  | id_ (?: rsa | dsa | ecdsa | ed25519 ) [\w-]* | ssh_host_\w+_key
  | [^/]+ \. (?: pem | key | p8 | p12 | pfx | ppk | jks | keystore | keytab | kdbx | ovpn )
  | (?: [^/]* \. )? kubeconfig (?: \.ya?ml )? | \.kube/config | \.docker/config\.json
  | gh/hosts\.yml | \.m2/settings\.xml
  | [^/]* (?: service[_-]?account | firebase-adminsdk ) [^/]* \.json | auth\.json | local\.settings\.json
  | key(?:store)?\.properties | wp-config\.php | rclone\.conf | etc/g?shadow
) (?: [~\#] | \. (?: bak | backup | old | orig | save | tmp | local ) )* \z ]=]

-- Made to be committed and filled in.
local TEMPLATE =
  [=[ (?i) (?: \A | [/._-] ) (?: examples? | sample | template | tmpl | tpl | dist | schema )
    (?: \.\w+ )? \z ]=]

-- A private key, or a cloud's key file, under any name.
local KEY_FILE =
  [=[ \A (?:\xEF\xBB\xBF)? \s*+ (?: -----BEGIN\x20[A-Z\d\x20]*PRIVATE\x20KEY | PuTTY-User-Key-File-
  | \{ \s*+ "type": \s*+ "service_account" ) ]=]

---@param path string
---@return boolean
function files.is_secrets_name(path)
  return expression.matches(SECRETS_PATH, path)
    and not expression.matches(TEMPLATE, filepath.name(path))
end

---By its own name, or by that of any link on the way to the file, or by the file's.
---@param path string absolute, on this machine
---@return boolean
function files.leads_to_secrets(path)
  for _ = 1, fs.MAX_LINK_HOPS do
    if files.is_secrets_name(path) then
      return true
    end
    local target = uv.fs_readlink(path)
    if not target then
      break
    end
    path = filepath.resolve(filepath.parent(path), target)
  end
  return files.is_secrets_name(fs.realpath(path) or path)
end

---@param content string
---@return boolean
function files.is_key(content)
  return expression.matches(KEY_FILE, content)
end

return files
