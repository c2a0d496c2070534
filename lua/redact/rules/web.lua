-- Addresses, connection strings, headers and cookies.

-- A clue has at least two bytes, so `@` alone cannot be one.
local AT_HOST = {}
for initial in ("abcdefghijklmnopqrstuvwxyz123456789"):gmatch(".") do
  table.insert(AT_HOST, "@" .. initial)
end

---@type Rule[]
return {
  -- scheme://user:password@host. People leave @, / and # unescaped, so the last @ counts.
  {
    clues = { "://", ":\\/\\/" },
    pattern = [=[ : \\?/\\?/ (?: [^\s:/"'`<>\[]{0,100}+ | {MARKER} ) :
      (?! {MARKER}@ | \d{1,5}+ (?: [/?,] | \\/ ) )
      (?<bare> (?: (?! :// | ["'`] [,;:)\s] | \\n ) \S ){1,200} ) @ (?= [\w\[$/{<%-] ) ]=],
    kind = "password",
    place = "data",
  },
  -- scheme://token@host, as git remotes and Sentry have it.
  {
    clues = { "://" },
    pattern = [=[ :// (?<bare> [\w.~%+=-]{16,200}+ ) (?: : (?:x-oauth-basic|{MARKER})? )? @ ]=],
    kind = "key",
  },
  {
    clues = { ":22", ":1080", ":3128", ":3306", ":5432", ":6379", ":27017", ":8080" },
    pattern = [=[ (?<![\w/:@.-]) \w{1,40}+ : (?<bare> [^\s"'`/]{1,100} ) @ [\w.-]++ : \d{2,5} \b ]=],
    kind = "guess",
  },
  -- With no port either, it must not be a mailbox, a version or a Kerberos principal.
  {
    clues = AT_HOST,
    pattern = [=[ (?<![^\s"'`=(\x80-\xFF])
      (?: (?! (?i: mailto | e?mail | sips? | xmpp | acct | smtp | from | to | cc | npm | jsr | group
          | serviceAccount | author | owner | contact ) :
          | (?i:user) : [a-z\d._-]{1,100}+ @ [\w-]{1,60}+ \. ) \w{1,40}+ :
        | [A-Z]{2,40}+ / | \w{1,40}+ / (?= [a-z\d._-]{0,40}+ [A-Z!\#$%^&*] ) )
      (?<bare> [^\s"'`/:,=<(]{6,100} ) @
      (?! sha\d | v?\d++ (?:\.\w++){0,2}+ (?![\w.]) | (?: latest | stable | next | main | master ) \b | [A-Z]++ [._] [A-Z\d] ) \w ]=],
    kind = "guess",
  },
  -- user:password with no address around it: after a mail server, and for Bundler.
  {
    clues = { "smtp", "mail", ":587", ":465", "bundle" },
    pattern = [=[ (?<![^\s"'=]) [\w.@-]{1,64}+ : (?<bare> [^\s"'`/:]{4,100}+ ) (?= ["']? {SPACE}*+ (?: $ | \# ) ) ]=],
    after = [=[ (?: ^ [+\[]? [\w-]++ (?: \.[\w-]++ ){2,}+ \]? (?: :\d++ )?
      | bundle \x20 config \x20 .+ ) {SPACE}*+ ["']? [\w.@-]++ : \z ]=],
    kind = "guess",
  },
  {
    clues = { "BUNDLE_" },
    pattern = [=[ \b BUNDLE_ [A-Z\d_]{1,80}? __ (?: COM|ORG|NET|IO|DEV ) [:=] \x20? (?! ["']? https?: ) {VALUE} ]=],
    kind = "guess",
  },
  {
    clues = { "stats auth", "ab -" }, -- HAProxy, ApacheBench
    pattern = [=[ \b (?: stats \x20 auth | ab {OPTIONS} -[AP] ) {SPACE}++ [\w.@-]++ : {ARGUMENT} ]=],
    kind = "password",
    place = "data",
  },
  {
    clues = { "redis://", "rediss://" },
    pattern = [=[ rediss?:// (?<bare> [^\s:/"']{1,200} ) @ ]=],
    kind = "guess",
  },
  -- Go's user:password@tcp(host), and Oracle's user/password@host.
  {
    clues = { "@tcp(", "@unix(" },
    pattern = [=[ \w : (?<bare> [^\s"'`]{1,100}? ) @ (?:tcp|unix) \( ]=],
    kind = "password",
    place = "data",
  },
  {
    clues = { "jdbc:oracle", "sqlplus", "expdp", "impdp", "rman ", "conn ", "connect " },
    pattern = [=[ (?: jdbc:oracle:\w++: | \b(?:sqlplus|expdp|impdp|rman) {OPTIONS}
        | \b (?i: conn(?:ect)? ) \x20 (?= \S{1,140}? @ ) ) \w++ /
      (?: {QUOTED} | (?<bare> \S{1,100} (?=@) | [^\s"']++ ) ) ]=],
    kind = "password",
    place = "data",
  },
  -- Webhooks and other addresses that are a secret in themselves.
  {
    clues = { "hook", "hc-ping.com", "api.day.app", "ftqq.com", "infura.io", "alchemy.com" },
    pattern = [=[ (?: hooks\.slack\.com/ (?:services|workflows|triggers) | discord(?:app)?\.com/api/
      (?:v\d++/)? webhooks
        | (?: webhook\.office\.com | outlook\.office(?:365)?\.com ) /webhook(?:b2)?
        | /open-apis/bot/(?:v2/)?hook
        | hooks\.zapier\.com/hooks/catch | hook\.\w++\.make\.com
        | hc-ping\.com | api\.day\.app | ftqq\.com | (?: infura\.io | alchemy\.com ) (?:/ws)? /v\d )
      / (?<bare> [\w@/-]{16,}+ ) ]=],
    kind = "key",
  },
  {
    clues = { "hook", "/key/", "/push/", "/heartbeat/", "/reset/", "/verify/", "/invite/" },
    pattern = [=[ / (?: (?:web)?hooks? | with/key | push | heartbeat | reset | verify | invite ) /
      (?<bare> [\w-]{16,}+ (?: /[\w-]{16,}+ )? ) ]=],
    kind = "opaque",
  },
  {
    clues = { "rtmp" },
    pattern = [=[ rtmps?:// [\w.:-]{1,100}+ / \w{1,20}+ / (?<bare> [\w-]{16,}+ ) ]=],
    kind = "key",
  },
  {
    clues = { "gotify" },
    pattern = [=[ gotifys?:// [\w.:-]{1,100}+ / (?<bare> [\w.-]{15} ) (?![\w.-]) ]=],
    kind = "format",
  },
  -- Any random part of an address for notifications, as Apprise and Shoutrrr write them.
  {
    clues = { "pover:", "pushover:", "pbul:", "slack:", "discord:", "teams:", "bark:", "_url" },
    pattern = [=[ (?: \b (?: pover | pushover | pbul | slack | discord | (?:ms)?teams | bark )
        | (?i: (?: notif[a-z]{1,8}+ | webhook | apprise | shoutrrr ) _urls? ) ["':=\x20]{1,4}+ [a-z+]{2,20}+ )
      :// (?<block> [^\s"'`]++ ) ]=],
    each = {
      { pattern = [=[ (?<![\w.-]) (?<bare> [\w.-]{9,}+ ) ]=], kind = "opaque" },
    },
  },
  -- Query parameters that are secrets only there.
  {
    clues = { "key=", "ak=", "sig=", "sign=", "signature=", "code=", "appid=", "ticket=" },
    pattern = [=[ (?: [?&] | &amp; | \\u0026 ) (?i: key|ak|sig|sign|(?:x-\w++-)?signature|code|appid|ticket ) =
      (?<bare> [\w%+/=.~-]{12,}+ ) ]=],
    kind = "key",
  },
  {
    clues = { "authorization" },
    pattern = [=[ (?i:authorization) {QUOTE}? \]? {SPACE}*+ (?: [:,] | =>? | (?=["']) ) {SPACE}*+ \[? {QUOTE}?
      (?! AWS4 | Digest | OAuth\x20oauth_ ) [A-Za-z][\w-]{1,20}+ {SPACE}++
      (?<bare> [\w.~+/=:|%!@\#$*-]{6,}+ ) (?<![.:]) {LAST} ]=],
    kind = "password",
    place = "text",
  },
  {
    clues = { "bearer" },
    pattern = [=[ {START} (?i:bearer) (?: {SPACE}++ | %20 )
      (?<bare> [\w~+/=|%-]++ (?: [.:][\w~+/=%-]++ )*+ ) ]=],
    kind = "guess",
  },
  {
    clues = { "basic " },
    pattern = [=[ {START} Basic \x20 (?<bare> (?=[A-Za-z\d+/]{0,80}?[a-z\d][A-Z]) [A-Za-z\d+/]{6,}+ ==? | [A-Za-z\d+/]{16,}+ ) ]=],
    kind = "guess",
  },
  {
    clues = { "Digest ", "AWS4-" },
    anywhere = true,
    pattern = [=[ \b (?: response | Signature ) = {QUOTE}? (?<bare> [a-f\d]{32,}+ ) ]=],
    kind = "key",
  },
  {
    clues = { "cookie", " -b " },
    pattern = [=[ (?: (?i:cookies?) {QUOTE}? \]? {SPACE}*+ [:=,] | --cookie | \x20-b ) {SPACE}*+ {QUOTE}?
      (?<block> [\w.-]{1,100}+ = (?: [^\r\n"'=]++ | ="[^"\s]*+" | = )*+ ) ]=],
    each = {
      {
        pattern = [=[ (?i: sess|sid|auth|token|jwt|[cx]srf|remember|logged|login|identity ) [\w.-]{0,60}+ = "?
          (?<bare> [^\s;"\\]{6,}+ ) ]=],
        kind = "token",
        place = "data",
      },
      {
        pattern = [=[ (?<![\w.-]) (?!_g|_fb) [\w.-]++ = "? (?<bare> [^\s;"\\]{16,}+ ) ]=],
        kind = "key",
      },
    },
  },
  -- A line of curl's cookie jar.
  {
    clues = { "\tTRUE\t", "\tFALSE\t" },
    pattern = [=[ \t (?:TRUE|FALSE) \t \d++ \t [\w.-]++ \t (?<bare> \S++ ) ]=],
    kind = "key",
  },
}
