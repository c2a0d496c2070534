-- A name and its value: .env files, YAML, JSON, TOML, INI, properties, HCL, flags, query strings,
-- connection strings and most source code.
local names = require("redact.names")

local FRAGMENTS = {
  -- What may close a name: `"name"`, `["name"]`, `name[]`, `**name**`.
  CLOSED = [=[ (?: {QUOTE} | &quot; | \*\* )? (?: \[ [A-Z\d_]{0,30}+ )? \]? ]=],
  -- `name: string =`, `name string =`, `name As String =`
  TYPE = [=[ (?: \??: \x20? [&\w.\[\]<>|?'\x20]{1,40}? (?=\x20?=) | \x20
    (?: string | \[\]byte | As\x20String | PROGMEM | \{\x20get;[a-z;\x20]{1,20}+\}
      | (?i: (?:constant\x20)? n?(?:var)?char2?\(\w{1,4}+\) ) ) )? ]=],
  SIGN = [=[ (?<sign> {SPACE}*+ (?: :=? | =>? | [?|]{1,2}= | <- | ： ) (?![=:]) (?:\*\*(?=\x20))?
    {SPACE}*+ ) ]=],
  -- What only turns a string into another type: a conversion, a constructor or a sigil.
  WRAPPER = [=[ (?: (?: new\x20 )? (?: \w{1,30}+ (?:\.|::) ){0,3}
      (?: (?! (?i: get | read | load | fetch | env | require | random | gen | ask | prompt | find ) )
          (?=[A-Z]) \w{0,20}? (?: Secret | Str(?:ing)? | Literal | Ptr ) (?<! \.String | \.Str | \.Secret )
        | \[\]byte | (?:[Gg]etB|b)ytes | from | of | valueOf | new | make | wrap | Some | str | ptr | F | _T | TEXT
        | sensitive | base64encode | (?:aws|pulumi|ptr|to)\.\w++ | PASSWORD | b?crypt | (?i:md5) ) \(
    | lib\.mk\w++ \x20 | << (?=") | \(\s*+ )? ]=],
  -- Ruby's, Perl's and Elixir's strings in brackets.
  BRACKETED = [=[ (?: %[qQ] | qq? | ~[sSc] ) [({] (?<quoted> [^(){}\r\n]{1,200}+ ) ]=],
}

---@type RuleSet
return {
  fragments = FRAGMENTS,
  -- A default for a variable that is not set: ${NAME:-value} and Spring's ${name:value}.
  {
    clues = { "${" },
    pattern = [=[ \$\{ {NAME} : (?!\?) [-=]?+ (?: {QUOTED} | (?<bare> [^\s{}]++ ) ) ]=],
    place = "data",
  },
  -- A line that holds nothing else, so that any character can be part of the value.
  {
    clues = names.CLUES,
    pattern = [=[ {LINE} (?: (?:export|set|ENV|ARG) \x20 )? {NAME} (?<sign> {SPACE}*+ [:=] {SPACE}*+ )
      (?: (?<bare> [^\s"'`=:>\\] \S*+ ) (?<![,;{(\\]) | (?<bare> [\w!@\#%^&*'-]++
      (?: \x20 [\w!@%^&*'-]++ ){1,23}+ ) )
      (?= {SPACE}*+ $ | {SPACE}++ [\#;] ) (?<last>) ]=],
  },
  -- A value with spaces that a connection string's semicolon, or an argument's quote, ends.
  {
    clues = names.CLUES,
    pattern = [=[ (?<=[;"']) {NAME} = (?<quoted> [^\s;"'=]{1,60}+
      (?: \x20 [^\s;"'=]{1,60}+ ){1,6}+ ) (?=[;"']) ]=],
  },
  -- A string that goes on over several lines.
  {
    clues = names.CLUES,
    pattern = [=[ {NAME} {CLOSED} {SIGN} (?<mark> ["'`] )
      (?<quoted> [\w+/=-]*+ \\? (?: \r?\n [ \t]*+ [\w+/=-]++ \\? )++ ) (*SKIP) \s{0,20}+ \k<mark> ]=],
  },
  -- Strings that are joined or listed.
  {
    clues = names.CLUES,
    pattern = [=[ {NAME} {CLOSED} {SIGN} (?= [(\[\r\n]
      | ["'] [^\s"']{8,400}+ ["'] [\s\\]{0,80}+ [+."'] ) [(\[]? \s{0,80}+
      (?<block> (?: ["'] [^\s"']++ ["'] (?!\s?[:=]) [\s\\+,.]{0,80}+ )++ ) ]=],
    each = { { pattern = [=[ ["'] (?<quoted> [^\s"']{8,}+ ) (?=["']) ]=], place = "text" } },
  },
  -- A list in YAML.
  {
    clues = names.CLUES,
    pattern = [=[ {NAME} : (?<block> (?: \r?\n \x20*+ -\x20 [^\s:]++ $ )++ ) ]=],
    each = { { pattern = [=[ -\x20 {VALUE} ]=], place = "text" } },
  },
  -- The general form. In an ARN, `:secret:` is followed by a name, and a public key is no secret.
  {
    clues = names.CLUES,
    pattern = [=[ (?! (?<=\d:) secret: | (?<=[Pp]ublic\x20) [Kk]ey: ) {NAME} {CLOSED} {TYPE} {SIGN}
      (?: \r?\n [ \t]*+ (?= ["'] .{1,400}? ["'] [,;]? $ ) )? {WRAPPER}
      (?: (?<=[\s:=]) (?: (?i: Bearer | Basic | Token ) | !!\w++ | &\w++ (?=\x20\S++$) ) \x20 )?
      (?: {BRACKETED} | {VALUE} ) ]=],
  },
  -- What is assigned if a look-up, whatever it is called, finds nothing.
  {
    clues = names.CLUES,
    pattern = [=[ {NAME} {CLOSED} {SIGN} (?: [\w.$]{1,60}+ (?: [(\[] ["'] \w{1,60}+ ["'] [)\]] )?
        \x20 (?: \|\| | \?\? | \?: | or ) | [\w.]{0,30}? (?i:env) [\w.]{0,20}+ \( ["'] \w{1,60}+ ["'] , )
      \x20? {QUOTED} ]=],
    place = "text",
  },
  -- A key as a list of bytes.
  {
    clues = names.CLUES,
    pattern = [=[ {NAME} (?<! s | S | (?i:sig) | (?i:signature) ) {CLOSED} (?: :\x20 [^=\r\n]{1,30}? | {TYPE} ) {SIGN}
      (?: [\w\x20.:!&()\[\]]{0,30}? [\[{] | \s{1,40}+ \{ ) \s{0,40}+
      (?<quoted> {BYTE} (?: , \s{0,40}+ {BYTE} ){15,}+ ) ]=],
  },
  -- Many things are a `key`, but hex of a cipher key's length that is nothing else's seldom is.
  {
    clues = { "key" },
    pattern = [=[ (?<![\w.-]) (?i:key) {CLOSED} {SIGN} {QUOTE}? (?<bare> (?: [[:xdigit:]]{16} ){2,4}+ ) (?![\w./-]) ]=],
    unless = [=[ (?i: cach | hash | md5 | sha\d | digest | etag | bucket | object | pub | idempot | dedup | lock | redis
      | (?:row|primary|partition|sort|host|gpg) \x20 | < \w ) ]=],
    kind = "key",
  },
  -- In a connection string or a query, even a plain word is a value.
  {
    clues = { "password=", "pwd=" },
    pattern = [=[ (?: [;,&?] | ;\x20 | (?i:user(?:name)?|dbname)=[\w.@-]{1,64}+\x20 )
      (?<name> (?i: password | pwd ) ) =
      (?: \{ (?<quoted> [^}\r\n]{1,200}+ ) \} ; | {BARE} ) ]=],
    place = "data",
  },
  { clues = names.CLUES, pattern = [=[ [?&] {NAME} = {BARE} ]=], place = "data" },
  -- user, password = "ann", "hunter2"
  {
    clues = { "pass", "pw" },
    pattern = [=[ , \x20 {NAME} \x20 :?= \x20 ["'] [\w@.-]{1,60}+ ["'] ,\x20 {QUOTED} ]=],
  },
  -- With only a space between them: flags, Dockerfiles and `config set`.
  {
    clues = names.CLUES,
    pattern = [=[ (?<![\w-]) (?=-) {NAME} (?: {BLANK} | {QUOTE} ,\x20? (?=["'][^-]) ) {ARGUMENT} ]=],
    place = "text",
  },
  -- The name in one option, and the value in a later one.
  {
    clues = names.CLUES,
    pattern = [=[ \x20 (?: --?(?i:name|key) | -n | /v ) [\x20=] ["']? (?: [\w/-]{0,60} / )? {NAME} ["']? (?=\x20)
      {OPTIONS} (?: --?(?i:value) | /d ) [\x20=] {ARGUMENT} ]=],
    place = "data",
  },
  {
    clues = names.CLUES,
    pattern = [=[ (?: ENV | (?:set|add)_header | [Ss]et[Ee]nv | setx | set\x20-[gxU]++ |
      (?i:config|configure|secrets?)\x20(?i:set) (?:\x20--\w++)? )
      {SPACE}++ ["']? (?: \S{0,100} : )? {NAME} ["']? {SPACE}++ (?: (?:--body|-b) \x20 )? {ARGUMENT} ]=],
    place = "data",
  },
  -- In an address that is itself escaped.
  {
    clues = { "%3D" },
    pattern = [=[ (?: %26 | %3F ) (?<name> [\w-]{2,40}+ ) %3D (?<bare> (?: [\w.~-]++ | %(?!26) )++ ) ]=],
    place = "data",
  },
}
