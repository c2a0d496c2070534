-- File formats in which a secret is not simply assigned to its name.
local names = require("redact.names")

local FRAGMENTS = {
  -- A column's heading.
  COLUMN = [=[ (?i: pass(?:word|wd)? | pwd | secret | token | api[_\x20]?key ) \b | 密码 | 口令 | 密钥 ]=],
}

---@type RuleSet
return {
  fragments = FRAGMENTS,
  -- Kubernetes: all the data of a Secret.
  {
    clues = { "kind: Secret" },
    pattern = [=[ kind:\x20Secret \r?\n (?: (?!---|kind:) .{0,200}+ \r?\n ){0,30}?
      [+-]? (?<indent> \x20*+ ) (?:stringD|d)ata: \x20*+
      (?<block> (?: \r?\n [+-]? \k<indent> \x20 .*+ )++ ) ]=],
    each = {
      {
        pattern = [=[ {LINE} (?! (?i:[\w.-]*?(?:user|username|host|port|name)): ) [\w.-]++ : \x20++
          {VALUE} ]=],
        kind = "password",
        place = "data",
      },
    },
  },
  -- YAML's block scalars.
  {
    clues = names.CLUES,
    pattern = [=[ ^ [+]? (?<indent> [\x20-]*+ ) {NAME} : \x20++ [|>][+-]? \x20*+ \r?\n [+-]?
      (?<deeper> \x20++ )
      (?<quoted> .++ (?: [\r\n]++ [+-]? \k<deeper> .*+ )*+ ) ]=],
  },
  -- A name and its value as two fields: Kubernetes, ECS, .NET, Spring, property lists, forms.
  {
    clues = names.CLUES,
    pattern = [=[ (?: [Nn]ame | [Kk]ey ) {QUOTE}? (?: {SPACE}*+ [:=>] | \x20 ) {SPACE}*+ {QUOTE}?
      (?: [\w/]{0,60} [/:] )? {NAME} {QUOTE}?
      (?: </\w++> )? ,? (?: \x20 "?[\w:-]{1,30}+"? (?: = | :\x20 ) "\w{1,20}+" ,? ){0,3}? >?
      (?: [\s+-] | \\+n ){0,80}+ <? {QUOTE}? (?:android:)?
      (?: (?:Parameter)?[Vv]alue | content | (?<=<)string | (?<=-)secret-string ) {QUOTE}?
      (?: {SPACE}*+ [:=>] | \x20 ) {SPACE}*+ {VALUE} ]=],
    place = "data",
  },
  {
    clues = { '"value"', 'value="' },
    pattern = [=[ \b value (?: ": \x20? | = ) " (?<quoted> [^"\r\n]{1,400}+ ) " ,? \s{0,20}+
      "? (?:name|key) (?: ": \x20? | = ) " {NAME} " ]=],
  },
  {
    clues = { 'type="password"', "<password " },
    pattern = [=[ (?: type="password" | <[Pp]assword (?=\x20) ) [^<>]{0,200}? \x20 value= {QUOTED} ]=],
    kind = "password",
    place = "text",
  },
  -- The private part of a JSON Web Key, and Travis's encrypted values.
  {
    clues = { '"d":', '"k":', "secure:" },
    pattern = [=[ (?: "[dk]" | \bsecure ) : \x20? "? (?<bare> [\w+/=-]{32,}+ ) ]=],
    kind = "opaque",
  },
  -- A Wi-Fi network's QR code.
  {
    clues = { "WIFI:" },
    pattern = [=[ WIFI: .{0,100}? \b P: (?<bare> [^;\r\n]++ ) ]=],
    kind = "password",
    place = "data",
  },
  -- XML.
  {
    clues = names.CLUES,
    pattern = [=[ < (?: \w{1,20}+ : )? (?: {NAME} (?: \x20 [^<>]{0,200}+ )?
      | (?! input | label | a\x20 | button | span ) [\w-]{1,20}+ (?: \x20 [^<>]{1,100}? )?? \x20 (?:name|key)= ["'] {NAME} ["'] [^<>]{0,200}+ )
      (?<!/) > \s{0,80}+
      (?: <value> )? (?: <!\[CDATA\[ (?<quoted> .{1,400}? ) \]\]> |
      (?<quoted> [^<\s]++ (?: \x20 [^<\s]++ )*+ ) (*SKIP) \s{0,80}+ </ ) ]=],
  },
  -- Terraform's variables.
  {
    clues = { 'variable "' },
    pattern = [=[ variable \x20 " {NAME} " \x20*+ \{ [^{}]{0,300}? \b default \x20*+ = \x20*+ {QUOTED} ]=],
  },
  -- A here-document, as in HCL, Ruby and PHP.
  {
    clues = { "<<" },
    pattern = [=[ {NAME} \x20*+ = \x20*+ <<[<~-]? ["']? (?<end> \w{1,20}+ ) ["']? \r?\n [ \t]*+
      (?<quoted> .++ (?: \r?\n (?! [ \t]*+ \k<end> \b ) .++ )*+ ) ]=],
  },
  -- .netrc
  {
    clues = { "machine", "login" },
    pattern = [=[ \b (?: machine \s++ \S{1,200}+ | default
      | ^[\s+-]{0,20}+ ) \s*+ login \s++ \S{1,200}+ [\s+-]++ password {SPACE}++
      (?: {QUOTED} | (?<bare> \S++ ) ) ]=],
    kind = "password",
    place = "data",
  },
  -- .pgpass
  {
    clues = { "5432:", ":543", ":6432:", ":6543:", ":*:" },
    pattern = [=[ (?<![\w.:/*-]) [\w.*-]++ : (?: \d{4,5} | \* ) : (?!\d++:) [\w*-]++ : [\w.@*-]++ :
      (?<bare> \S++ ) ]=],
    kind = "password",
    place = "data",
  },
  -- htpasswd and shadow.
  {
    clues = { ":$", ":{SHA}" },
    pattern = [=[ \w : (?<bare> (?: \$ (?: apr1 | 2[aby] | [156y] ) \$ | \{SHA\} ) [\w./$+=]{16,}+ ) ]=],
    kind = "format",
  },
  -- Lines of daemons' and routers' configuration.
  {
    clues = { "pass", "auth", "rootpw", "bindpw", "psk", "secret", "key", "community", "MONITOR " },
    pattern = [=[ {LINE} (?: requirepass | masterauth | rootpw | bindpw | auth_pass | wpa-psk | key-string
        | r[ow]community6? | option \x20 key | sentinel \x20 auth-pass \x20 \S++
        | ip \x20 ospf \x20 (?: authentication-key | message-digest-key \x20 \d++ \x20 md5 )
        | MONITOR \x20 \S++ \x20 \d++ \x20 \S++
        | (?: enable | user(?:name)? \x20 \S++ (?: \x20privilege\x20\d++ )? ) \x20 (?: secret | (?:insecure-)?password )
        (?: \x20\d )? )
      {SPACE}++ (?: {QUOTED} | (?<bare> \S++ )
      (?= {SPACE}*+ (?: $ | \# | \d++\. | (?: master|slave|primary|secondary|default ) \b ) ) ) ]=],
    kind = "password",
    place = "data",
  },
  {
    clues = { "password" },
    pattern = [=[ ^ [+-]? {SPACE}*+ password {SPACE}++ (?<bare> \S++ ) {SPACE}*+ $ (?<last>) ]=],
    kind = "pin",
  },
  -- A row that holds a name and its value.
  {
    clues = { "| " },
    pattern = [=[ \| \x20++ (?: [\w\x20]{1,30}? \x20 )?? `? {NAME} `? \x20++ \| \x20++
      (?: {QUOTED} | (?<bare> [^\s|]++ ) (?=\x20++\|) (?<last>) ) ]=],
    place = "text",
  },
  -- The rows under a heading that names a secret: Markdown, CSV and SQL.
  {
    clues = { "pass", "pwd", "secret", "token", "key", "密码", "口令", "密钥" },
    pattern = [=[ (?: \| \x20*+ (?: {COLUMN} ) \x20*+ \| .{0,200}+ (?<block> (?: \r?\n \| .*+ )++ )
      | ^ (?: [\w\x20\x80-\xFF]{1,30}+ , ){1,12}? (?: {COLUMN} ) (?: , [\w\x20]{1,30}+ ){0,12}+
        (?<block> (?: \r?\n [^\s,]{0,60}+ , .*+ )++ ) ) ]=],
    each = {
      {
        pattern = [=[ [|,] \x20*+ `? (?<bare> [^\s|,`\x80-\xFF]++ ) `? \x20*+ (?= [|,] | $ ) ]=],
        kind = "pin",
      },
    },
  },
  {
    clues = { "pass", "pwd", "secret", "token", "key" },
    pattern = [=[ [(,\s] [`"]? (?: {COLUMN} ) [\w\s,`"]{0,200}+ \) \s*+ (?i:values)
      (?<block> [^;]{1,4000}+ ) ]=],
    each = { { pattern = [=[ [(,] \s*+ {QUOTED} ]=], kind = "pin" } },
  },
}
