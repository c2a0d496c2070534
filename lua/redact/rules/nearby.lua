-- The last resort, in any syntax: a value that speaks for itself, on a line that is about secrets.

local FRAGMENTS = {
  LOGIN = [=[ (?i: passw | pwd | log(?:ging|ged)?\x20?in | sign\x20?in | cred | secret | \bauth\b )
    | 密码 | 口令 | 登录 | 账号 ]=],
  -- Letters, digits and a symbol, as password rules demand.
  STRONG = [=[ (?<![!-&(-+\-./0-9?-Z^-_a-z]) (?= [A-Za-z\d]{1,30}+ [!@\#$%^&*] )
    (?= [^\s"']{0,40}? \d ) (?= [^\s"']{0,40}? [A-Z] )
    (?<bare> [A-Za-z\d!@\#$%^&*_+?~-]{8,64}+ ) (?! [(\[=/] | \.\w ) ]=],
  SUBJECT = [=[ (?<! redacted- | page_ | sync_ | continuation_ | [Pp]ublic. | [Pp]ublic | [Pp]ub
    | [Cc]ache. | [Hh]ost. | [Ss]ite. | [Ss]ite )
    (?i: token | secret | key (?![a-z]{2}) | login | auth (?!or\b) | bearer | cred | cookie
    | sessdata | seed | licen[cs]e
      | bot \b | _pat_ | nuget | /reset/ | /verify/ | /invite/ | ftqq\.com/ ) ]=],
  -- These say that what follows is no secret.
  OTHER = [=[ {MARKER} | (?<![a-z]) (?i: ids? | uuid | sha\d* | h1 | md5 | pub | etag | nonce
    | cursor | rsa | ed25519 | base64, ) (?![a-z])
    | [a-z] Id (?![A-Za-z\d]) | (?i: hash | digest | checksum | integrity | fingerprint | public
    | publishable | thumbprint | version | request | trace )
    | :// | 公钥 | 指纹 ]=],
}

-- stylua: ignore
local LOGINS = { "passw", "pwd", "login", "log in", "logging in", "sign in", "cred", "secret", "auth", "密码", "口令", "登录", "账号" }
-- stylua: ignore
local SUBJECTS = {
  "token", "secret", "key", "login", "auth", "bearer", "cred", "cookie", "sessdata", "seed", "licen", "bot(", "bot=",
  "_pat_", "nuget", "/reset/", "/verify/", "/invite/", "ftqq",
}

---@type RuleSet
return {
  fragments = FRAGMENTS,
  {
    clues = LOGINS,
    pattern = [=[ {LOGIN} (?: (?!{MARKER}) . ){0,80}? {STRONG} ]=],
    kind = "guess",
  },
  { clues = LOGINS, pattern = [=[ {STRONG} (?= .{1,40}? {LOGIN} ) ]=], kind = "guess" },
  {
    clues = SUBJECTS,
    pattern = [=[ {SUBJECT} (?: (?!{OTHER}) . ){0,48}? (?<![\w+.%$-])
      (?: (?<![\w+]/) | (?<=reset/|verify/|invite/|ftqq\.com/) ) (?! [a-z]{2,8}_ | {OTHER} )
      (?= [A-Za-z\d]{16} ) (?= \w{0,40}? [A-Z] ) (?= \w{0,40}? [a-z] )
      (?= \w{0,40}? (?: \d[A-Za-z] | [A-Z][a-z]?[A-Z][a-z][A-Z] ) )
      (?<bare> [\w+/-]++ (?: [.%] [\w-]++ )*+ =*+ ) ]=],
    kind = "opaque",
  },
  -- A program's own way to take a token, such as `wandb login`.
  {
    clues = { "login", "auth", "seed" },
    pattern = [=[ \b (?: login | auth | (?i: (?:2fa|mfa|totp) \x20 seed ) (?: \x20is | : ) ) [\x20=]
      (?<bare> [\w-]{16,}+ ) ]=],
    kind = "key",
  },
}
