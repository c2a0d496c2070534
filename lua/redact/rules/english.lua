-- English sentences. A word after "password" is mostly just the next word, so it counts only if it
-- looks like a password, or is all that the sentence has left to say.

local FRAGMENTS = {
  PASSWORD = [=[ {START} (?<!=) (?i: pass(?:word|wd|phrase|code) | passwords (?=\x20are\x20both)
    | pwd? | p/w
    | pass (?= \x20is\x20 [A-Za-z]*+ \d | \x20 (?-i: [A-Z][a-z]{2,20}+ \d{2} ) )
    | (?: my | db | root | admin | wifi | user \x20 \S{1,40}+ (?:\x20and)? ) \x20 pass
    | (?: shared | client | signing | jwt | app | webhook | session ) \x20 secret ) \b (?![.-]\w) ]=],
  KEY = [=[ (?<! redacted- | page_ | sync_ | continuation_ ) {START}
    (?i: token | secret | api\x20?key | credentials? | creds | (?: recovery | backup ) \x20 codes?
      | (?: access | secret | licen[cs]e | private | signing | encryption | master | app | product
        | recovery | activation | unseal ) \x20 key (?:\x20\d\b)? ) \b (?![.-]\w) ]=],
  -- "for the staging database", "(staging)"
  WHOSE = [=[ (?: \x20 (?i: (?:is\x20generated\x20)? for | of | on | to | in | at | from | I | we | you )
    (?: \x20 [\w@'`/()-]++ (?:[.:]\w++)*+ ){1,7}? )? (?: \x20 \([^()\r\n]{1,40}+\) )? ]=],
  IS = [=[ (?: 's | ,? \x20 (?i: is | was | are | it's | (?:will|should|would)\x20be | becomes | remains
      | (?: (?:is|was|has\x20been|got) \x20 )? (?:now\x20)? (?:set|changed|reset|updated|rotated) \x20 to ) )
    (?: \x20 (?: both | now | still | just | simply | currently | always | actually | probably | literally ) )?
    (?: \x20?: )? \x20 ]=],
  COLON = [=[ (?:\*\*)? \x20?[:=] (?:\*\*)? \x20 | \x20 (?: - | – | — | -> | → ) \x20 ]=],
  -- Lets a pattern pass over plain words on its way to the value.
  MIXED = [=[ (?= ["'`] | \S{0,40}? [\d!@\#$%^&*] ) ]=],
  -- Words between a keyword and a random string, unless they say that it is something else.
  GAP = [=[ (?: (?! \b (?i: commit | sha\d* | hash | id | uuid | fingerprint | digest | checksum | request
      | trace | public | session | build | in | at | by | since | rev | revision | version | address | contract ) \b )
    (?: [A-Za-z\x20,:'()-] | — ) ){1,48}? (?<![\w-]) (?: \r?\n ){0,2} ["'`]? ]=],
}

local PASSWORDS = { "pass", "pw", "p/w", "secret" }
local KEYS = { "token", "secret", "key", "cred", "recovery code", "backup code" }

---@type RuleSet
return {
  fragments = FRAGMENTS,
  -- "The password for the database is marigold."
  {
    clues = PASSWORDS,
    pattern = [=[ {PASSWORD} {WHOSE} {IS}
      (?<bare> [a-z]++ (?: \x20 [a-z\d]++ ){3,7}+ | [A-Z][a-z]++
      (?: \x20 [A-Z][a-z]++ ){1,3}+ \x20 \d++ ) (?= \.?$ | [.,]\x20 ) ]=],
    kind = "password",
  },
  {
    clues = PASSWORDS,
    pattern = [=[ {PASSWORD} {WHOSE} (?: {IS} | (?<!word|wd|pass|pw|phrase|code|secret) :\x20
      | \x20(?:->|→)\x20 | \x20(?=["'`]) ) {SAID} ]=],
    kind = "password",
    place = "text",
  },
  {
    clues = { "phrase", "mnemonic" },
    pattern = [=[ (?i: phrase | mnemonic ) {WHOSE} (?: {IS} | {COLON} ) ["'`]?
      (?<bare> [a-z]{3,8}+ (?: \x20 [a-z]{3,8}+ ){11,23}+ ) ]=],
    kind = "phrase",
  },
  -- "Change the password to marigold."
  {
    clues = { "pass" },
    pattern = [=[ \b (?i: set | changed? | reset | updated? ) (?: \x20 [\w'-]++ ){0,4}? \x20
      {PASSWORD} {WHOSE} (?: \x20from\x20\S++ )? \x20to\x20 {SAID} ]=],
    kind = "password",
    place = "text",
  },
  -- "User ann, password marigold", "use password marigold to unzip it".
  {
    clues = { "password " },
    pattern = [=[ \b (?: (?i: user(?:name)? | in\x20(?:as|using|with) | login | account ) :? \x20
      (?! (?:and|or|with|the) \x20 ) [\w@.-]{1,60}+
        (?: , | ,?\x20(?:and|with) )? \x20 (?:the\x20)? password \x20 {SAID}
      | (?i: use | with ) \x20 (?:the\x20)? password \x20 {BARE} \x20to\x20
      (?:log|sign|un|open|connect) (?<last>) ) ]=],
    kind = "password",
    place = "text",
  },
  -- "Password for admin: hunter2", "with password hunter2".
  {
    clues = PASSWORDS,
    pattern = [=[ {PASSWORD} {WHOSE} (?: \x20 (?: to | as | of | / ) \x20 | {COLON} | :\s{1,8} | ,?\x20 )
      {MIXED} {SAID} ]=],
    unless = [=[ \x20for\x20 (?: user | account ) \x20 \z ]=],
    kind = "pin",
  },
  -- "The password had expired, so try hunter2."
  {
    clues = PASSWORDS,
    pattern = [=[ {PASSWORD} (?! \x20 (?: rule | policy | field | hash ) ) [A-Za-z\x20,'?.-]{1,70}?
      (?: \b (?: is | was | [Ii]t's | [Tt]ry | use | it\x20to | type | enter ) | : ) \x20 {MIXED} {SAID} ]=],
    kind = "guess",
  },
  -- "Log in with ann and Winter2031."
  {
    clues = { "in with", "in using", "in as" },
    pattern = [=[ \b (?i: log(?:ging|ged)? | sign ) \x20?in \x20
      (?: with | using | as \x20 \S{1,60}+ \x20 (?:with|using) ) \x20
      (?: \S{1,60}+ \x20and\x20 )? {CHOSEN} {BARE} ]=],
    kind = "guess",
  },
  -- "Use hunter2 as the password."
  {
    clues = { "password", "token", "key", "secret" },
    pattern = [=[ (?<!\S) ["'`]? (?<bare> [^\s"'`]{6,200}+ ) ["'`]? \x20 (?: as | is | for ) \x20
      (?: (?: the | your | my | a | our | its ) \x20 (?: [\w-]++ \x20 ){0,2}? | (?<=as\x20) )
      (?: password | token | secret | (?i:api)\x20key ) \b
      (?! \x20 (?!for|and|to|on|when|if|in|of) [a-z] ) ]=],
    kind = "guess",
  },
  {
    clues = KEYS,
    pattern = [=[ {KEY} (?: {WHOSE} (?: {IS} | {COLON} ) | \x20 (?= \w{0,20}? \d[A-Za-z]++\d ) ) {SAID} ]=],
    kind = "guess",
  },
  {
    clues = { "pin ", " code" },
    pattern = [=[ \b (?: PIN (?:\x20code)? | pin (?: \x20code | (?=\x20is) )
      | (?i: (?: door | access | recovery | backup | unlock | 2fa | otp ) \x20 code ) ) \b {WHOSE}
      {IS} {SAID} ]=],
    kind = "pin",
  },
  -- "Log in as admin / hunter2."
  {
    clues = { "login", "log in", "logged in", "cred", "sign in", "account", "/pass" },
    pattern = [=[ \b (?i: log\x20?in | logged\x20in | sign\x20in | cred(?:ential)?s | account
      | user(?:name)?/pass(?:word)? ) \b
      [^\r\n/\[]{0,50}? (?<![\w@./:-]) [\w@.-]{2,60}+ `? (?: \x20/\x20 | [/:] (?![/:]) )
      (?! [a-z\d._-]*+ / ) {SAID} ]=],
    kind = "guess",
  },
  {
    clues = { "admin/", "admin:", "root/", "root:", "admin /", "root /" },
    pattern = [=[ (?<![\w./-]) (?: admin | root ) (?: [/:] | \x20/\x20 ) {CHOSEN} {BARE} ]=],
    kind = "guess",
  },
  -- A random string soon after the word. One as long as a commit's id has to follow at once.
  {
    clues = { "token", "secret", "key", "pass", "cred" },
    pattern = [=[ (?: {KEY} | {PASSWORD} ) {GAP} (?: (?<=token\x20|key\x20) | (?! [a-f\d]{40} \b ) )
      {RANDOM} ]=],
    kind = "key",
  },
  -- Many things are a key.
  {
    clues = { "key" },
    pattern = [=[ (?<! redacted- | [Ss]ocket- | [Pp]ublic\x20 ) \b (?i:key) (?= \x20(?:is|for|to)\b | :\x20 | \x20[\w+/-]{20} )
      {GAP} {RANDOM} ]=],
    kind = "opaque",
  },
  {
    clues = { " key" },
    pattern = [=[ \b (?! (?i: cache | primary | foreign | idempotency | public | host | partition
      | sort | row | object
      | lookup | dedupe? | hash | gpg | pgp ) \x20 ) \w++ \x20 key (?: {IS} | :\x20 ) ["'`]?
      (?<bare> [a-f\d]{24,}+ ) \b ]=],
    kind = "key",
  },
}
