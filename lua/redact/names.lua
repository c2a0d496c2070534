-- What the name of a setting, variable, header or flag says about its value.
local expression = require("redact.expression")

local names = {}

---A name counts only if it holds one of these, and a stem of NAME in redact.fragments.
-- stylua: ignore
names.CLUES = {
  "pass", "pw", "psw", "psk", "pepper", "secret", "token", "key", "auth", "cred", "cookie", "session",
  "sessid", "seed", "salt", "signature", "mnemonic", "hmac", "bearer", "jwt", "webhook", "_sk",
  "sk=", "sk =", "sk:", "sk：", "_pin", "pin=", "pin:", "pin =", 'pin"', "pincode", "pin_", "sig=", "sid=", "_pat=", "_pat:",
  "access_code", "recovery_code", "backup_code",
}

-- All of these read a name in lower case, with `_` between its words and at both of its ends.

-- After a secret's word, these still name the secret: DB_PASSWORD_RO, SECRET_KEY_BASE.
local VARIANT = [=[ (?: (?: prod|production|dev|development|stag(?:e|ing)|test|qa|uat|live|local
  |sandbox|r[ow]|read|write|readonly|admin|root|old|new|current|previous|next|primary|secondary
  |backup|base|b|hex|raw|plain|plaintext|text|val|value|str|string|data|bytes|confirm|confirmation
  |v|wo|ident|\d+ ) _ )*+ \z ]=]

-- These name something about a secret, or another thing of the same name.
local INNOCENT = [=[
    (?! (?<= vault_secret | root_token ) _id_ ) _ (?: file|filename|path|dir|ur[il]|endpoint|host|name|ids?|uuid|arn|ref|env|var|type|kind|format
      |len|length|size|count|limit|ttl|timeout|expir[a-z]+|lifetime|age|at|time|date|days|seconds|ms
      |policy|pattern|regexp?|rules?|label|placeholder|hint|prompt|message|msg|error|title|field
      |column|param|prefix|suffix|algo|algorithm|method|mode|provider|class|version|enabled|required
      |hash|hashed|hashers?|validators?|digest|fingerprint|checksum|sha|md|rounds|iterations|chars|charset|alphabet
      |address|addr|issuer|audience|scopes?|alias|user|username|email|domain|region|stdin|command
      |cmd|encoder|encoding|template|selector|usage|budget|index|commit|etag|by
      |within|input|box|btn|button|locator|screen|route ) _ (?:\d+_)? \z
  | _ (?: public|pub|publishable|site|redacted|idempotency|cache|partition|sort
      |foreign|header|object|row|lookup|routing|dedupe?|translation|host|page
      |continuation|cursor|pagination|sync|recv|socket|next
      |[be]os|pad|unk|sep|cls|mask|stop|design|color|cancel|cancellation|dns|hot )
    _? (?: key|token ) s? _ \z
  | \A _ default_key _ \z
  | _ (?: hashed_password | public_key_token | (?:existing|pull)_secrets? ) _ \z
  | _ (?: first|second|next|last|render|single|multi|low|high|band|tests?
      |should|must|num|compiler|shadow|boarding|one|two|pre|post|depth ) _? pass _ \z
  | _ (?: proxy|fastcgi|uwsgi|grpc ) _ pass _ \z
  | _ (?: by|com|encom|sur|tres|over|under|sub|ask|get|go|kee ) pass _ \z
  | _ (?: (?:input|output|prompt|completion|total|max|min|num|cached|reasoning|special)_tokens?
      | tokeniz[a-z]+ | keywords? | authors? | keyboard ) _
]=]

-- A name that begins so is more often a flag, a message or a getter.
local INDIRECT =
  [=[ \A _ (?: is|has|show|hide|use|enable|allow|ask|prompt|forgot|change|invalid|wrong
  |missing|min|max|err|error|label|btn|field|enter|hint|no|get|read|load|fetch|find|need|needs ) _ ]=]

---The first to match gives the kind.
---@type { kind: SecretKind, word: string }[]
local KINDS = {
  {
    kind = "phrase",
    word = [=[ pass_?phrase | mnemonic | (?:seed|recovery|secret)_(?:phrase|words) ]=],
  },
  { kind = "guess", word = [=[ \A_ (?: auth | creds? | credentials ) ]=] },
  {
    kind = "password",
    word = [=[ pass_?(?:word|code) | passwd | passwort | ps?wd | _psw | _psk | masterauth
      | _ (?: wifi|wpa|wep|wlan ) _key | _erlang_cookie | _pepper | _key_material
      | pass (?=_\z) | (?: _|db|ssh|store|key|user|admin|root|smtp|require|ftp|sql|redis|mail|bind|wifi ) (?:pass|pw)
      | secret (?:_?(?:access_)?key)? | _redis(?:cli)?_auth ]=],
  },
  {
    kind = "token",
    word = [=[ token | \A _x_ [a-z_]+ _key | authorization | _bearer | _jwt | _pat | _credential | _secrets
      | (?: api|app|application|access|account|auth|admin|client|consumer|master|private|priv|shared
        |sign|signing|signature|encrypt|encryption|decryption|crypto|cipher|aes|hmac|jwt|licen[cs]e|subscription
        |session|cookie|service|role|server|deploy|integration|webhook|fernet|unseal|recovery|preshared|sas|mch
        |functions?|ingest|activation|product|security ) _? (?:v_\d_)? keys? ]=],
  },
  { kind = "pin", word = [=[ _pin (?:_?code)? | _(?:access|recovery|backup|auth)_codes? ]=] },
  {
    kind = "guess",
    word = [=[ _auth | _creds? | _credentials | pass | passwords | _salt | [a-z]{3}pw ]=],
  },
  { kind = "opaque", word = [=[ \A_ keys? | _sig | _signature | _session | _seed ]=] },
  {
    kind = "key",
    word = [=[ _keys? | key (?=_\z) | _tokens | _salt | _sk | _hmac | _cookie | sess(?:ion)?id | _sid | _webhook ]=],
  },
}

---With an unknown word after the secret's own, the value has to look the part.
---@type table<SecretKind, SecretKind>
local WEAKER = { phrase = "guess", password = "guess", token = "key", key = "opaque" }

---@param name string such as `dbPassword2` or `X-API-Key`
---@return string words such as `_db_password_2_`
function names.words(name)
  local split = name:gsub("(%l)(%u)", "%1_%2"):gsub("(%u)(%u%l%l)", "%1_%2"):gsub("%d+", "_%0_")
  return (("_" .. split .. "_"):lower():gsub("[^%w]+", "_"))
end

---@param words string
---@return SecretKind?
local function kind_of(words)
  if expression.matches(INNOCENT, words) then
    return nil
  end
  for _, entry in ipairs(KINDS) do
    if expression.matches(("(?:%s) _ %s"):format(entry.word, VARIANT), words) then
      if expression.matches(INDIRECT, words) then
        return WEAKER[entry.kind]
      end
      return entry.kind
    end
  end
  for _, entry in ipairs(KINDS) do
    if WEAKER[entry.kind] and expression.matches(("(?:%s) _"):format(entry.word), words) then
      return WEAKER[entry.kind]
    end
  end
  return nil
end

-- Code repeats its names.
local REMEMBERED = 2000
local known, known_count = {}, 0

---@param name string
---@return SecretKind? kind nil if it is no secret's name
function names.kind(name)
  if known[name] == nil then
    if known_count == REMEMBERED then
      known, known_count = {}, 0
    end
    known[name], known_count = kind_of(names.words(name)) or false, known_count + 1
  end
  return known[name] or nil
end

return names
