-- The last resort, in any syntax: a value that speaks for itself, near a word about secrets.

local FRAGMENTS = {
  LOGIN = [=[ (?i: passw | pwd | log(?:ging|ged)?\x20?in | sign\x20?in | cred | secret | \bauth\b )
    | 密码 | 口令 | 登录 | 账号 ]=],
  -- What is logged in to, or as.
  ACCOUNT = [=[ \b (?i: pass | pw | sudo | root | admin | ssh | s?ftp | smtp | mysql | wi-?fi | vpn ) [\x20.]
    | 服务器 | 用户名 ]=],
  -- Letters, digits and a symbol, as password rules demand.
  STRONG = [=[ (?<![!-&(-+\-./0-9?-Z^-_a-z]) (?= [A-Za-z\d]{1,30}+ [!@\#$%^&*] )
    (?= [^\s"']{0,40}? \d ) (?= [^\s"']{0,40}? [A-Z] )
    (?<bare> [A-Za-z\d!@\#$%^&*_+?~-]{8,64}+ ) (?! [(\[=/] | \.\w ) ]=],

  -- A word of its own, and no part of a path, an address or a name.
  APART = [=[ (?<! [\w+/.%$~@\\-] ) | (?<= \\n ) ]=],
  -- Random in both cases. A short word and `_` begin an id, such as `usr_…`.
  JUMBLE = [=[ {APART} (?= [\w+/.~-]{16} ) (?! [a-z]{2,8}_ | sha\d++- | AAAA )
    (?= [\w+/.~-]{0,24}? [A-Za-z\d]{12} ) (?= [\w+/.~-]{0,80}? [A-Z] ) (?= [\w+/.~-]{0,40}? [a-z] )
    (?= [\w+/.~-]{0,40}? (?: \d[A-Za-z]++\d | [a-z]\d++[a-z] | [A-Z][a-z]?[A-Z][a-z][A-Z] | [a-z][A-Z]++\d++[a-z] ) )
    (?<bare> [\w+/~-]++ (?: [.%] [\w~-]++ )*+ =*+ ) (?!\() ]=],
  -- Perhaps in one case only, as a digest is.
  RUN = [=[ {APART} (?<bare> [A-Za-z\d]{24,128}+ ) (?! [\w/(@-] | [.:]\w ) ]=],

  -- The uses of a key. Unlike a signature, signing takes a secret.
  CIPHER = [=[ (?i: hmac | (?:en|de)crypt (?!ed) | cipher | salt | credential
      | (?<![a-z]) sign (?: s | ing | with )? (?![a-z]) )
    | 加签 | 验签 | 签名用 | 加密 | 解密 | 盐 | 密钥 | 秘钥 ]=],
  SUBJECT = [=[ {CIPHER} | 令牌 | 凭证 | \b (?i: [as]k ) \b | Client \( | (?<! redacted- )
    (?i: token | secret | key (?![a-z]{3}) | passw | login | auth (?!or\b) | bearer | cred | cookie
      | sessdata | seed | licen[cs]e | bot \b | _pat_ | nuget ) ]=],
  -- From the word to the value. It stops at a marker, which being short would bring ever more into reach.
  GAP = [=[ (?: (?! \[redacted\] ) . ){0,100}+ ]=],

  -- What stands just before a value says that it is something else: a word for it, a name of its own,
  -- a look-up, an address, or talk of public keys.
  LABELLED = [=[ (?:
      (?<![A-Za-z]) (?i: u?u?ids? | sid | sha-?\d* | h1 | md5 | pub | etag | nonce | cursor | rev | rsa | ed25519
        | commit | build | peer | kid | name | user(?:name)? | file | tag | job | order | address | accessor
        | in | at | by | since )
      | [a-z] (?: Id | ID | Sid | Name ) | base64,
      | (?i: hash | digest | checksum | integrity | fingerprint | thumbprint | serial | version | revision
        | request | trace | signature | ciphertext | appid | clientid
        | (?: pub(?:lic|lishable)? | cache | host | site | next | page | sync | continuation | idempotency | object
          | partition | routing | websocket | gpg | pgp ) .? (?: key | token ) \d*+ )
      | (?: 公钥 | 指纹 | 哈希 | 摘要 | 提交 | 密文 | 结果 | 号 ) 值? )
    (?: [\x20\t"'`\\:=(>\]] | \b (?:is|was) \b | 是 | 为 | ： ){0,8}+ \z
    | (?<![\w.-]) (?! \w*? {SUBJECT} | (?i: value | data ) ) \w++ ["']? (?: :\x20?["'] | =["']? ) \z
    | \b (?: get | find | fetch | open | retrieve | delete ) (?! Bytes | Instance ) \w*+ \( ["'] \z
    | DNSKEY [\d\s(]++ \z | :// [^\s"']*+ \z | (?i: fingerprint | public | \b gpg | codesign | signtool ) [^\r\n,;]{0,40}+ \z ]=],
}

-- stylua: ignore
local LOGINS = { "passw", "pwd", "login", "log in", "logging in", "sign in", "cred", "secret", "auth", "密码", "口令", "登录", "账号" }
-- stylua: ignore
local ACCOUNTS = {
  "pass ", "pw ", "sudo ", "root ", "admin ", "ssh", "ftp", "smtp", "mysql", "wifi", "wi-fi", "vpn",
  "服务器", "用户名",
}
-- stylua: ignore
local SUBJECTS = {
  "hmac", "crypt", "cipher", "salt", "sign", "签", "加密", "解密", "盐", "钥", "令牌", "凭证",
  "ak ", "ak:", "sk ", "sk:", "sk：", "token", "secret", "key", "passw", "login", "auth", "bearer", "cred", "cookie",
  "sessdata", "seed", "licen", "client", "bot(", "bot=", "_pat_", "nuget",
}

---@type RuleSet
return {
  fragments = FRAGMENTS,
  {
    clues = LOGINS,
    pattern = "{STRONG}",
    after = [=[ {LOGIN} {GAP} \z ]=],
    kind = "guess",
  },
  { clues = LOGINS, pattern = [=[ {STRONG} (?= .{1,40}? {LOGIN} ) ]=], kind = "guess" },
  {
    clues = ACCOUNTS,
    pattern = [=[ (?! \w{1,30}+ (?: @[A-Za-z] | [%$*] ) ) {STRONG} ]=], -- not user@Host1, nor code
    after = [=[ {ACCOUNT} {GAP} \z ]=],
    kind = "guess",
  },
  {
    clues = SUBJECTS,
    pattern = "{JUMBLE}",
    after = [=[ {SUBJECT} {GAP} \z ]=],
    unless = "{LABELLED}",
    kind = "opaque",
  },
  -- The word comes later, in a comment.
  {
    clues = SUBJECTS,
    pattern = [=[ ["'] {JUMBLE} ["'] [,;)]{0,3}+ {SPACE}++ (?: \# | // ) .{0,40}?
      (?: (?i: secret | token | (?<!public\x20) key ) \b (?!\x20(?i:id)) | 密钥 ) ]=],
    unless = "{LABELLED}",
    kind = "opaque",
  },
  -- What could be a digest has to be handed over: as an argument, a setting, or "with" it.
  {
    clues = SUBJECTS,
    pattern = "{RUN}",
    after = [=[ (?: {CIPHER} | Client \( | (?i:client) \x20= ) {GAP} \z
      (?<= ["'=:] | =\x20 | :\x20 | with\x20 | using\x20 | [\x80-\xFF] | [\x80-\xFF]\x20 )
      | (?i: secret | access_?key ) {GAP} \z (?<= \x20-[a-z]\x20 | ,\x20["'] )
      | (?: \x20-- | {HAN} \x20? | \x20 [a-z]{3,20}? ) key \x20 \z ]=],
    unless = "{LABELLED}",
    kind = "key",
  },
  -- An answer on a line of its own, to a command or a sentence that announces it.
  {
    clues = { "token", "secret", "key", "passw", "密码", "钥", "令牌" },
    anywhere = true,
    pattern = [=[ ^ {SPACE}*+ (?: (?i: (?:new\x20)? value ) :\x20 )? (?<bare> [\w+/-]{16,200}+ =*+ ) $ ]=],
    after = [=[ (?: (?i: token | secret | passw | (?: api | access | private | master ) .? key )
      | 密码 | 密钥 | 令牌 ) {GAP} (?: \r?\n ){1,2}+ .*+ \z ]=],
    unless = [=[ (?: (?i: sha\d | md5 | hash | commit | docker | public | \bids?\b ) | \b git \b | --- ) .*+ \s++ \z ]=],
    kind = "key",
  },
  -- A program's own way to take a token, such as `wandb login`.
  {
    clues = { "login", "auth", "seed" },
    pattern = [=[ \b (?: login | auth | (?i: (?:2fa|mfa|totp) \x20 seed ) (?: \x20is | : ) ) [\x20=]
      (?<bare> [\w-]{16,}+ ) ]=],
    kind = "key",
  },
}
