-- Source code that hands a secret to a function, or compares with one.
local names = require("redact.names")

-- One argument of a call, and the comma after it.
local OTHER =
  [=[ (?: (?: "[^"\r\n]{0,200}+" | '[^'\r\n]{0,200}+' | [\w$.]{1,60}+ ) , \s{0,40}+ ) ]=]

local LOGIN_CLUES = { "auth", "credential", "login", "signin", "sign_in", "wifi.begin" }
local LOGIN = [=[ (?: PlainAuth\("",\x20
  | (?: (?i: auth | authenticate | credentials? | login | sign_?in ) | AuthenticationToken | WiFi\.begin )
    (?: \x20?[=:]\x20? | \.create | \.basic )? [(\[] \s{0,40}+ ) ]=]

---@type Rule[]
return {
  -- define("NAME", "value"), getenv("NAME", "default") and their like.
  {
    clues = names.CLUES,
    pattern = [=[ (?<!\bt|\b_|\$t) \( \s{0,40}+ (?: ["'] [\#:]? | : ) {NAME} ["']? (?: , | \)\x20\{ ) \s{0,40}+ (?: default\x20?[=:]\x20? )?
      {QUOTED} (*SKIP) ["'`] \s{0,40}+ [)}] (?<last>) ]=],
    place = "text",
  },
  -- A fallback, a default, or a comparison.
  {
    clues = names.CLUES,
    pattern = [=[ {NAME} ["']? [)\]]? (?:
        \x20? (?: \|\| | \?\? | \?: | or ) \x20?
      | \.(?: unwrap_or(?:_else)? | orElse | getOrElse | default | fill | type | send_?[Kk]eys ) \( (?:\|_\|\x20)?
      | (?: :\x20\w++ )? \x20=\x20 [\w.]{1,30}+ \( (?: default\x20?=\x20? )
      ) {QUOTED} (?<last>) ]=],
    place = "text",
  },
  {
    clues = names.CLUES,
    pattern = [=[ {NAME} ["']? [)\]]? (?: \x20? [=!]==? \x20? | \.(?:[Ee]quals|toBe|toEqual) \( ) {QUOTED} ]=],
    place = "text",
  },
  -- setPassword("value"), .password("value"), and Gradle's storePassword "value".
  {
    clues = names.CLUES,
    pattern = [=[ {NAME} (?: \( | (?<!\b[Pp]ass) {SPACE}++ (?!`) ) {QUOTED} ]=],
    place = "text",
  },
  {
    clues = { "password(", "password '", 'password "' },
    pattern = [=[ (?: \b(?:set|with)_?[Pp]assword\( | \.password\( | ^[\s+-]{0,40}+ (?:store|key)?[Pp]assword\x20 ) {QUOTED} ]=],
    kind = "password",
  },
  -- The password as the second argument, after the user.
  {
    clues = LOGIN_CLUES,
    pattern = LOGIN .. [=[ (?=["']) ]=] .. OTHER .. [=[ (?:Some\()? {QUOTED} ]=],
    kind = "password",
    place = "text",
  },
  { clues = LOGIN_CLUES, pattern = LOGIN .. OTHER .. "{QUOTED}", kind = "guess" },
  -- As the third, after the host and the user.
  {
    clues = { "connect", "mysqli", "PDO(" },
    pattern = [=[ (?: getConnection | mysqli?_connect | \bmysqli | \bPDO | [.>]connect ) \( \s{0,40}+ ]=]
      .. OTHER
      .. "{2} {QUOTED}",
    kind = "password",
  },
  -- The key of a signature or a cipher.
  {
    clues = { "jwt.", "createHmac" },
    pattern = [=[ (?: (?i:jwt)\.(?:sign|verify|encode|decode) | createHmac ) \( (?: \{[^{}]{0,200}+\} ,\x20? | ]=]
      .. OTHER
      .. ") {QUOTED}",
    kind = "password",
  },
  {
    clues = {
      "Fernet(",
      "SecretKeySpec(",
      "hmac",
      "AES.new(",
      "NewCipher(",
      "SignedString(",
      "cookieParser(",
      "hash",
    },
    pattern = [=[ (?: Fernet | SecretKeySpec | hmac\.new | HMAC256 | hmacShaKeyFor | AES\.new | NewCipher | SignedString | cookieParser
      | bcrypt\.hash(?:Sync|pw)? | password_hash ) \( (?: \[\]byte\( )? {QUOTED} ]=],
    kind = "password",
  },
}
