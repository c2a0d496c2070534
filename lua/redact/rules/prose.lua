-- Sentences in English and Chinese. A word after "password" is mostly just the next word, so it
-- counts only if it looks like a password, or is all that the sentence has left to say.

-- A value in a sentence, which may be in bold. `last` marks the end of a clause.
local SAID = [=[ (?: \*\* (?<quoted> [^\s*]++ ) \*\* | {QUOTED} | {BARE} )
  (?: (?= (?:["'`]|”|」)? (?: {SPACE}*+ $ | [.,;)] (?:\s|$) | \\n | \x20 (?: \( | -\x20 | — | (?:and|but|if|so|for|btw|now|today|yesterday|until)\b ) | [\xE3\xEF] ) ) (?<last>) )? ]=]

-- Lets a pattern pass over plain words on its way to the value.
local MIXED = [=[ (?= ["'`] | \S{0,40}? [\d!@\#$%^&*] ) ]=]

local PASSWORD =
  [=[ {START} (?i: pass(?:word|wd|phrase|code) | pwd? | (?<=the\x20|my\x20|db\x20|root\x20|admin\x20|wifi\x20) pass
  | user \x20 \S{1,40}+ \x20 (?:and\x20)? pass ) \b (?![.-]\w) ]=]
local KEY =
  [=[ (?<!redacted-|page_|sync_|continuation_) {START} (?i: token | secret | api\x20?key | credentials? | creds
  | (?: access|secret|licen[cs]e|private|signing|encryption|master|app|product|recovery|activation|unseal ) \x20 key (?:\x20\d\b)? ) \b (?![.-]\w) ]=]
-- "for the staging database"
local WHOSE =
  [=[ (?: \x20 (?i: (?:is\x20generated\x20)? for|of|on|to|in|at|I|we|you|they ) (?: \x20 [\w@'`/()-]++ (?:[.:]\w++)*+ ){1,7}? )? ]=]
local IS =
  [=[ (?: 's | ,? \x20 (?i: is|was|are|it's|will\x20be|should\x20be|would\x20be|becomes|remains
    | (?: (?:is|was|has\x20been|got) \x20 )? (?:now\x20|been\x20)? (?:set|changed|reset|updated|rotated) \x20 to ) )
  (?: \x20 (?: now|still|just|simply|currently|always|actually|probably|literally ) )? (?: \x20?: )? \x20 ]=]

local ZH_PASSWORD =
  [=[ (?: 密码 | 密碼 | 口令 | 授权码 | 提取码 | 访问码 | 暗号 | {START} (?i: password | passwd | pwd | pin码? ) (?=\x20?[\xE4-\xE9]) ) ]=]
local ZH_KEY =
  [=[ (?: 密钥 | 秘钥 | 金鑰 | 密鑰 | 私钥 | 令牌 | 凭证 | 凭据 | 激活码 | (?<!redacted-) (?i: token | secret | key | {START}sk ) (?=\x20?[\xE4-\xE9\xEF]) ) ]=]
local ZH_IS = [=[ (?: （ (?:{HAN}|[\w\x20]){1,12} ） )? \x20?
  (?: 已 | 经 | 被 | 就 | 都 | 也 | 还 | 仍 | 然 | 均 | 先 | 我 | 默认 | 暂时 | 临时 | 统一 | 现在 | 目前 | 应该 | 好像 | 一直 | 如下 | 用的
    | 修 | 更 | 改 | 新 | 设 | 置 | 定 | 重 | 换 | 变 | 初始化 | 值 ){0,8}+
  (?: (?: 是 | 为 | 為 | 成 | 填 ) 了? \x20? (?: [:=] | ： )? | [:=] | ： | ＝ ) {SPACE}*+ ]=]
local ZH_CLUES = {
  "密码",
  "密碼",
  "口令",
  "授权码",
  "提取码",
  "访问码",
  "暗号",
  "pass",
  "pwd",
  "pin",
}
local ZH_KEY_CLUES =
  { "钥", "鑰", "令牌", "凭证", "凭据", "激活码", "token", "secret", "key", "sk " }

---@type Rule[]
return {
  -- "The password for the database is hunter2."
  {
    clues = { "pass", "pw" },
    pattern = PASSWORD .. WHOSE .. IS .. SAID,
    kind = "password",
    place = "text",
  },
  -- "Change the password to hunter2", "Password for admin: hunter2", "with password hunter2".
  {
    clues = { "pass", "pw" },
    pattern = PASSWORD
      .. WHOSE
      .. [=[ (?: \x20 \([^()\r\n]{1,40}\) )?
      (?: \x20 (?: to|as|of|-|–|—|->|→|/ ) \x20 | \x20?: \s{1,8} | ,? \x20 ) ]=]
      .. MIXED
      .. SAID,
    kind = "pin",
  },
  -- "The password had expired, so try hunter2."
  {
    clues = { "pass", "pw" },
    pattern = PASSWORD
      .. [=[ [A-Za-z\x20,'?.-]{1,70}? (?: \b (?: is|was|[Ii]t's|[Tt]ry|use|it\x20to|type ) | : ) \x20 ]=]
      .. MIXED
      .. SAID,
    kind = "guess",
  },
  {
    clues = { "pass" },
    pattern = [=[ \b (?i: set|change|changed|reset|update|updated ) (?: \x20 [\w'-]++ ){0,4}? \x20 ]=]
      .. PASSWORD
      .. WHOSE
      .. [=[ (?: \x20from\x20\S++ )? \x20 to \x20 ]=]
      .. SAID,
    kind = "password",
    place = "text",
  },
  -- "Use hunter2 as the password."
  {
    clues = { "password", "token", "key", "secret" },
    pattern = [=[ (?<!\S) ["'`]? (?<bare> [^\s"'`]{6,200}+ ) ["'`]? \x20 (?: as|is|for ) \x20 (?:the|your|my|a|our|its) \x20 (?: [\w-]++ \x20 ){0,2}?
      (?: password | token | secret | (?i:api)\x20key ) \b (?! \x20 (?!for|and|to|on|when|if|in|of) [a-z] ) ]=],
    kind = "guess",
  },
  {
    clues = { "token", "secret", "key", "cred" },
    pattern = KEY .. WHOSE .. "(?:" .. IS .. [=[ | (?:\*\*)? \x20?[:=] (?:\*\*)? \x20 ) ]=] .. SAID,
    kind = "guess",
  },
  {
    clues = { "pin", "code" },
    pattern = [=[ \b (?: PIN | pin (?=\x20(?:code|is)) | (?i: (?:door|access|recovery|backup|unlock|2fa|otp) \x20 code ) ) (?:\x20code)? \b ]=]
      .. WHOSE
      .. IS
      .. SAID,
    kind = "pin",
  },
  -- "Log in as admin / hunter2."
  {
    clues = {
      "log",
      "cred",
      "sign in",
      "account",
      "pass",
      "账号",
      "帐号",
      "账户",
      "账密",
      "登录",
      "用户名",
    },
    pattern = [=[ (?: \b (?i: log\x20?in | logged\x20in | sign\x20in | credentials | creds | account | user(?:name)?/pass(?:word)? ) \b | 账号 | 帐号 | 账户 | 账密 | 登录 | 用户名 )
      [^\r\n/\[]{0,50}? (?<![\w@./:-]) [\w@.-]{2,60}+ `? (?: \x20/\x20 | [/:] (?!/) ) (?! [a-z\d._-]*+ / ) ]=]
      .. SAID
      .. "(?<!\\.\\.)",
    kind = "guess",
  },
  -- A random string soon after the word, unless it is said to be something else.
  {
    clues = { "token", "secret", "key", "pass", "cred", "钥", "令牌", "密码", "凭证" },
    pattern = "(?:"
      .. KEY
      .. "|"
      .. PASSWORD
      .. [=[ | 钥 | 令牌 | 密码 | 凭证 | (?<!redacted-) \b (?i:key) (?= \x20(?:is|for|to)\b | :\x20 | \x20[\w+/-]{20} ) (?<vague>) )
      (?: (?! {MARKER} | \.\x20 | 。 | \b (?i: commit|sha\d*|hash|id|uuid|fingerprint|digest|checksum|request|trace|public|session|build|in|at|by|from|since|rev|revision|version ) \b
        | 提交 | 哈希 | 指纹 | 公钥 ) [A-Za-z\x20,:'()\x80-\xFF-] ){1,48}? (?<![\w-]) (?: \r?\n ){0,2} ["'`]?
      (?(<vague>) (?! [a-f\d-]{16,200}+ \b | [\w-]{0,40}? [a-f\d]{32} ) )
      (?<bare> (?= [\w+/-]{0,40}? (?: \d | [A-Z][a-z]?[A-Z][a-z]?[A-Z] ) ) (?= [\w+/-]{0,40}? [A-Za-z\d]{12} | (?:[A-Z\d]{4,5}-){3} ) [\w+/-]{16,}+ =*+ ) (?! [(@] | [.:]\w ) ]=],
    kind = "key",
  },
  -- 数据库密码是 hunter2
  { clues = ZH_CLUES, pattern = ZH_PASSWORD .. ZH_IS .. SAID, kind = "password", place = "text" },
  -- 账号 admin 密码 123456
  { clues = ZH_CLUES, pattern = ZH_PASSWORD .. "{SPACE}*+" .. SAID, kind = "pin" },
  -- 密码你先用 hunter2
  {
    clues = ZH_CLUES,
    pattern = ZH_PASSWORD .. [=[ (?: {HAN} | ， | ： | （ | \x20\| ){0,12}+ \s{0,4}+ ]=] .. SAID,
    kind = "guess",
  },
  -- 用 hunter2 作为密码
  {
    clues = { "密码" },
    pattern = [=[ (?<![!-~]) (?<bare> [!-~]{6,100}+ ) \x20? (?: 作为 | 当作? | 做 | 就?是 | 这个 ) {HAN}{0,6}? 密码 (?!{HAN}{3}) ]=],
    kind = "guess",
  },
  { clues = ZH_KEY_CLUES, pattern = ZH_KEY .. ZH_IS .. SAID, kind = "guess" },
}
