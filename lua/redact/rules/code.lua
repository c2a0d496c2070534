-- Source code that hands a secret to a function, or compares with one.
local names = require("redact.names")

local FRAGMENTS = {
  -- One argument of a call, and the comma after it.
  OTHER = [=[ (?: (?: "[^"\r\n]{0,200}+" | '[^'\r\n]{0,200}+' | [\w$.]{1,60}+ ) (?: \.\w{1,20}+\(\) )?
    , \s{0,40}+ ) ]=],
  LOGIN = [=[ (?: PlainAuth\("",\x20 | AT\+CWJAP\w{0,4}+=
  | (?: (?i: auth | authenticate | credentials? | login | sign_?in ) | simple_bind_s
  | AuthenticationToken | UserPassword | WiFi\.begin )
    (?: \x20?[=:]\x20? | \.create | \.basic | ::new | \.of )? [(\[] \s{0,40}+ ) ]=],
}

-- stylua: ignore
local LOGIN_CLUES = {
  "auth", "credential", "login", "signin", "sign_in", "wifi.begin", "simple_bind", "UserPassword",
  "AT+CWJAP",
}

---@type RuleSet
return {
  fragments = FRAGMENTS,
  -- define("NAME", "value"), getenv("NAME", "default") and their like.
  {
    clues = names.CLUES,
    anywhere = true,
    pattern = [=[ (?<!\bt|\b_|\$t) \( \s{0,40}+ (?: ["'] [\#:]? | : ) {NAME} ["']?
      (?: , | \)\x20\{ ) \s{0,40}+ (?: default\x20?[=:]\x20? )?
      {QUOTED} (*SKIP) ["'`] \s{0,40}+ [)}] (?<last>) ]=],
    place = "text",
  },
  -- How PowerShell sets a variable for good, with the scope as a third argument.
  {
    clues = { "SetEnvironmentVariable(" },
    pattern = [=[ (?i:SetEnvironmentVariable) \( ["'] {NAME} ["'] , \x20? {QUOTED} ]=],
    place = "text",
  },
  -- Erlang's {name, <<"value">>}.
  {
    clues = names.CLUES,
    pattern = [=[ \{ {NAME} , \x20*+ (?:<<)? (?=") {QUOTED} (*SKIP) " (?:>>)? \} ]=],
  },
  -- A fallback, a default, or a comparison.
  {
    clues = names.CLUES,
    pattern = [=[ {NAME} ["']? \]? ["']? \)? (?:
        ,\x20with:\x20
      | \x20? (?: \|\| | \?\? | \?: | or | [=!]==? ) \x20?
      | \.(?: unwrap_or(?:_else)? | orElse | getOrElse | default | fill | type | send_?[Kk]eys
      | [Ee]quals | toBe | toEqual ) \( (?:\|_\|\x20)?
      | (?: :\x20\w++ )? \x20=\x20 [\w.]{1,30}+ \( (?: default\x20?=\x20? )
      ) {QUOTED} (?<last>) ]=],
    place = "text",
  },
  -- setPassword("value"), .password("value"), and Gradle's storePassword "value".
  {
    clues = names.CLUES,
    pattern = [=[ {NAME} (?: [({] | (?<!\b[Pp]ass) {SPACE}++ (?!`) ) {QUOTED} ]=],
    place = "text",
  },
  {
    clues = { "password(", "auth(", "password '", 'password "' },
    pattern = [=[ (?: \b(?:set|with)_?[Pp]assword\( | \.password\( | (?i:[jr]edis) (?:\.|->) auth\(
      | ^[\s+-]{0,40}+
      (?:store|key)?[Pp]assword\x20 ) {QUOTED} ]=],
    kind = "password",
  },
  -- The password as the second argument, after the user.
  {
    clues = LOGIN_CLUES,
    pattern = [=[ {LOGIN} (?=["']) {OTHER} (?:Some\()? {QUOTED} ]=],
    kind = "password",
    place = "text",
  },
  { clues = LOGIN_CLUES, pattern = [=[ {LOGIN} {OTHER} {QUOTED} ]=], kind = "guess" },
  -- As the third, after the host and the user.
  {
    clues = { "connect", "mysqli", "PDO(", "Sequelize(" },
    pattern = [=[ (?: getConnection | mysqli?_connect | \bmysqli | \bPDO | Sequelize |
      (?i:mysql\w{0,2})\.connect ) \( \s{0,40}+ {OTHER}{2} {QUOTED} ]=],
    kind = "password",
  },
  -- As any later argument of a call that connects or encrypts, if it looks the part.
  {
    clues = {
      "connect",
      "bind",
      "ftp",
      "smtp",
      "dial",
      "database(",
      "softAP(",
      "certificate",
      "_pw",
      "user",
      "crypt(",
    },
    pattern = [=[ , \x20? ["'] (?<quoted> [A-Za-z\d!@\#$%^&*]{6,60}+ ) ["'] [,)] ]=],
    after = [=[ (?: (?i: connect(?:ion)? | _bind | ftp | smtp(?:_ssl)? | dialer | database | softAP
      | certificate2? | _pw_set | (?:create|add)_?user | (?:en|de)crypt ) | [Uu]serManager\.\w++ ) \( [^()]*+ \z ]=],
    kind = "guess",
  },
  { clues = { "{noop}" }, pattern = [=[ \{noop\} {BARE} ]=], kind = "password", place = "data" }, -- Spring
  {
    clues = { ".toCharArray(" },
    pattern = [=[ " (?<quoted> [^\s"]{1,100}+ ) " \.toCharArray\(\) \) ]=],
    kind = "guess",
  },
  {
    clues = { "create_user(", "create_superuser(" },
    pattern = [=[ create_(?:super)?user \( {OTHER}{2} {QUOTED} ]=],
    kind = "password",
  },
  -- A cipher's key, which Python and Go give as bytes, and Java as a constant.
  {
    clues = { "key" },
    pattern = [=[ \b (?: (?i:key) \x20 :?= \x20 (?: \[\]byte\( | b ) | KEY \x20=\x20 (?= " [A-Za-z]{0,30}+ \d ) ) (["'])
      (?<quoted> .{16} | .{24} | .{32} ) \g{-2} ]=],
    kind = "format",
  },
  -- Basic credentials on their way to base64.
  {
    clues = { "btoa(", "b64encode(", "Buffer.from(" },
    pattern = [=[ (?: btoa | b64encode | Buffer\.from ) \( b? ["'] [\w@.-]{1,60}+ :
      (?<quoted> [^\s"']++ ) ]=],
    kind = "guess",
  },
  {
    clues = { "buildConfigField", "resValue" },
    pattern = [=[ (?i:"string") ,\x20 " {NAME} " ,\x20 ["'] (?: \\?" )? (?<quoted> [^"\\\r\n]++ ) ]=],
  },
  -- The key of a signature or a cipher.
  {
    clues = { "jwt.", "createHmac" },
    pattern = [=[ (?: (?i:jwt)\.(?:sign|verify|encode|decode) | createHmac ) \(
      (?: \{[^{}]{0,200}+\} ,\x20? | {OTHER} ) {QUOTED} ]=],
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
    pattern = [=[ (?: Fernet | SecretKeySpec | hmac\.new | HMAC256 | hmacShaKeyFor | AES\.new
      | NewCipher | SignedString | cookieParser
      | bcrypt\.hash(?:Sync|pw)? | password_hash ) \( (?: \[\]byte\( )? {QUOTED} ]=],
    kind = "password",
  },
  -- A random string that is handed to a client's constructor.
  {
    clues = { "new ", "client(", "api(", ".init(", ".begin(" },
    pattern = [=[ (?: new \x20 [A-Z]\w{1,40}+ | [Cc]lient | Api | API | \.init | \.begin ) \( {OTHER}? ["']
      (?<quoted> [\w+/=-]{20,}+ ) ["'] ]=],
    kind = "opaque",
  },
}
