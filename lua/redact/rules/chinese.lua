-- Chinese sentences, where a value needs no space around it.

local FRAGMENTS = {
  PASSWORD = [=[ 密码 | 密碼 | 口令 | 授权码 | 提取码 | 访问码 | 解压码 | 暗号
    | {START} (?i: password | passwd | pwd | pin\x20?码 ) (?= \x20? {HAN} ) ]=],
  KEY = [=[ 密钥 | 秘钥 | 金鑰 | 密鑰 | 私钥 | 令牌 | 凭证 | 凭据 | 激活码
    | (?<!redacted-) (?i: token | secret | key | cookie | auth | {START}sk ) (?= \x20? [\xE4-\xE9\xEF] ) ]=],
  USER = [=[ 账号 | 帐号 | 账户 | 用户名? ]=],
  -- 是, 已改为, 就用, a colon
  IS = [=[ (?: （ (?:{HAN}|[\w\x20]){1,12} ） | {QUOTE} | \*\* )? \x20?
    (?: 已 | 经 | 被 | 就(?!用) | 都 | 也 | 还 | 仍 | 然 | 均 | 先(?!用) | 我 | 默认 | 暂 | 时 | 临 | 统一 | 现在 | 目前
      | 应该 | 好像 | 一直 | 如下 | 用的 | 分别 | 修 | 更 | 改 | 新 | 设 | 置 | 定 | 重 | 换 | 变 | 初始化 | 值 ){0,8}+
    (?: (?: 是 | 为 | 為 | 成 | 填 | 就用 | 先用 ) 了? \x20? (?: [:=] | ： )? | [:=] | ： | ＝ ) {SPACE}*+ ]=],
  -- Words on the way to a value, unless they tell of a place, a means, a digest or, with 的, another thing.
  GAP = [=[ (?: (?! 在 | 于 | 见 | 使用 | 采用 | 通过 | 由 | 提交 | 哈希 | 指纹 | 公钥 | 强度 | 策略 | 规则 | 模块 | 输入框 | 字段
      | 接口 | 页 | 校验 | 加密 | 算法 | 功能 | 管理 | 库 | 错误 | 模板 | 版本
      | 的 (?! 值 | 明文 | 话 | 那 | 这 ) {HAN}{2,8}? (?: 是 | 为 ) ) {HAN}
      | 在这 | — | ， | ： | （ | ） | \x20\| | : ){0,16}+
    \s{0,4}+ ]=],
}

-- stylua: ignore
local PASSWORDS = { "密码", "密碼", "口令", "授权码", "提取码", "访问码", "解压码", "暗号", "passw", "pwd", "pin码", "pin 码" }
local KEYS = {
  "钥",
  "鑰",
  "令牌",
  "凭证",
  "凭据",
  "激活码",
  "token",
  "secret",
  "key",
  "cookie",
  "sk ",
  "auth ",
}
local LOGINS = { "账号", "帐号", "账户", "账密", "登录", "用户名" }

---@type RuleSet
return {
  fragments = FRAGMENTS,
  -- 用户名和密码分别是 admin 和 marigold
  {
    clues = { "密码", "账密" },
    pattern = [=[ (?: {USER} (?: / | 和 | 、 | 及 | 与 )? 密码 | 账密 ) (?: {IS} | \x20 )
      [\w@.-]{1,60}+ (?: \x20? (?: [/:] | 和 | 、 | ， ) \x20? | \x20 ) {SAID} ]=],
    kind = "password",
    place = "text",
  },
  -- 数据库密码是 marigold
  {
    clues = PASSWORDS,
    pattern = "{PASSWORD} {IS} {SAID}",
    kind = "password",
    place = "text",
  },
  {
    clues = { "钥" },
    pattern = "(?:密钥|秘钥) {IS} {SAID}",
    kind = "password",
    place = "text",
  },
  -- 账号 admin 密码 marigold
  {
    clues = { "密码" },
    pattern = [=[ {USER} (?: {IS} | \x20? ) [\w@.-]{1,60}+ (?: [\x20,] | ， ){0,3}+
      (?:初始|默认|登录)? 密码 \x20? {SAID} ]=],
    kind = "password",
    place = "text",
  },
  -- 密码 123456
  { clues = PASSWORDS, pattern = "{PASSWORD} {SPACE}*+ {SAID}", kind = "pin" },
  { clues = { "验证码" }, pattern = "验证码 {IS} {SAID}", kind = "pin" },
  -- 密码发你了：hunter2
  { clues = PASSWORDS, pattern = "{PASSWORD} {GAP} {SAID}", kind = "guess" },
  -- 用 hunter2 作为密码
  {
    clues = { "密码" },
    pattern = [=[ (?<![!-~]) (?<bare> [!-~]{6,100}+ ) \x20? (?: 作为 | 当作? | 做 | 就?是 | 这个 )
      {HAN}{0,6}? 密码 (?!{HAN}{3}) ]=],
    kind = "guess",
  },
  -- 用 admin/hunter2 登录
  {
    clues = LOGINS,
    pattern = [=[ (?: (?: {USER} | 账密 | 登录 ) (?: {HAN} | ： | ， | [\x20:] ){0,16}+ | 用 \x20?
      (?= [!-~\x20]{1,80}+ 登录 ) )
      [\w@.-]{2,60}+ (?: \x20/\x20 | [/:] (?![/:]) ) (?! [a-z\d._-]*+ / ) {SAID} ]=],
    kind = "guess",
  },
  {
    clues = KEYS,
    pattern = "(?: {KEY} {IS} | (?:密钥|秘钥|令牌) \\x20? ) {SAID}",
    kind = "guess",
  },
  { clues = KEYS, pattern = [=[ {KEY} \x20? {GAP} ["'`]? {RANDOM} ]=], kind = "key" },
  {
    clues = { "助记词" },
    pattern = [=[ 助记词 {IS} (?<bare> [a-z]++ (?: \x20 [a-z]++ ){11,23}+ ) ]=],
    kind = "phrase",
  },
}
