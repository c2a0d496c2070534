-- The pieces that patterns share. In a pattern, {NAME} stands for the piece of that name.

---@type table<string, string>
return {
  SPACE = [=[ [ \t] ]=],
  -- A space in a command, which may go on over a line's end.
  BLANK = [=[ [ \t]++ (?: \\\r?\n [ \t]*+ )? ]=],
  -- A line break, also as JSON text writes one.
  BREAK = [=[ \r?\n | (?:\\{1,4}r)? \\{1,4}n ]=],
  -- A quotation mark, also as JSON text writes one.
  QUOTE = [=[ \\{0,7}+ ["'`] ]=],
  -- Where a word may begin. The letter of an escape such as \n is no part of it.
  START = [=[ (?<![A-Za-z0-9]) | (?<=\\[nrt]) | (?<=%3[DdAa]|%2[02]) ]=],
  -- A line's start, with what diffs, lists, comments and numbered listings put there.
  LINE = [=[
    ^ (?:\xEF\xBB\xBF)? (?: [ \t]{0,12}+ \d{1,7}+ (?:[:|\t]|→) )? [ \t+>\#-]*+
  ]=],
  HAN = [=[ [\xE4-\xE9][\x80-\xBF]{2} ]=],
  BYTE = [=[ (?: \(byte\)\x20? )? (?: 0[xX][[:xdigit:]]{1,2}+ | -?[12]?\d\d?+ ) (?!\d) ]=],
  MARKER = [=[ \[redacted[a-z-]{0,12}\] ]=],

  -- A name that may be a secret's. redact.names decides.
  NAME = [=[
    (?: \\[nrt] | (?<![\w.-]) (?!(?<=\\)[nrt]) )
    (?= [\w.-]{0,80}? (?i: p(?:ass|s?w|in|sk|epper) | s(?:e(?:cret|ss|ed)|alt|i[gd]|k\b) | token
      | key | auth | c(?:red|ookie|ode) | mnemonic | hmac | bearer | jwt | pat\b | webhook ) )
    (?<name> [\w.-]{2,100}+ )
  ]=],

  -- A string, from its opening quote. One that is not closed ends with its line.
  QUOTED = [=[
    (?: [bBrRuUfLNE@] | u8 )?
    (?: """ (?<quoted> (?: [^"]++ | "(?!"") )*+ )
      | ''' (?<quoted> (?: [^']++ | '(?!'') )*+ )
      | " (?<quoted> (?: [^"\\\r\n]++ | \\. | ""(?=\w) )*+ )
      | ' (?<quoted> (?: [^'\\\r\n]++ | \\. | ''(?=\w) | '\\''(?=\w) )*+ )
      | ` (?<quoted> [^`\r\n]*+ )
      | (?<escape> \\{1,7}+ ["'] ) (?<quoted> (?: [^\\"\r\n]++ | (?!\k<escape>) \\++ .? )*+ )
      | &quot; (?<quoted> (?: [^&\r\n]++ | &(?!quot;) )*+ )
      | (?:“|‘|「|『|【) (?<quoted> [\x20-\x7E]++ ) (?=”|’|」|』|】)
    )
  ]=],
  -- A value without quotes. A password may hold any punctuation, so a mark ends the value only
  -- where it seems to belong to the text around it.
  BARE = [=[
    (?! [\[({]?+ \\*+ ["'`] )
    (?<bare> (?:
        [^\s"'`\\,;&|.<>)\[\]}\x80-\xFF]++ | {MARKER} | \[ | [\xC2-\xDF][\x80-\xBF] | €
      | ["'`] (?= [\w!@\#$%^&*] )
      | \\ (?: \\ (?![nrt"\\]) | (?= [^nrt"'\\\s] ) )
      | [,;&|] (?= [^\s"'`\x80-\xFF] ) (?! [\w.-]{1,40}+ (?:\x20\w{1,20}+){0,2} [=:] | amp; | \\[nr"] )
      | [.>)\]}]++ (?= [^\s"'`,;\\\x80-\xFF] | [,;] \w{1,40}+ (?![=:(]) )
      | < (?! / | br\b )
    )++ )
  ]=],
  -- Marks a value that nothing follows but a comment.
  LAST = [=[ (?: (?= [ \t]*+ (?: $ | \\+[nr] | \#\s | //\s ) | ["'`] ) (?<last>) )? ]=],
  VALUE = [=[ {QUOTED} | {BARE} {LAST} ]=],
  -- One argument of a command, as a shell would split it.
  ARGUMENT = [=[
    {QUOTED}
    | (?!-) (?<bare> (?: [^\s"'`\\;)\x80-\xFF]++ | \\[^nr"\r\n] | [;)](?=[^\s"'`,.]) )++ ) (?<last>)
  ]=],
  -- Any other arguments of the same command, up to the start of one.
  OPTIONS = [=[
    (?: \\\r?\n | (?!\x20(?:&&|\|\|?)\x20|;\x20) . ){0,300}? [ \t]
  ]=],
  -- A value in a sentence, which may be in bold. `last` marks the end of a clause.
  SAID = [=[
    (?: \*\* (?<quoted> [^\s*]++ ) \*\* | {QUOTED} | {BARE} )
    (?: (?= ["'`]? (?: {SPACE}*+ $ | [.,;)] (?:\s|$) | \\n | [\xE3\xEF]
      | \x20? (?! 的 | 位 | 过 | 值 | 个 | 次 | 秒 | 天 | 分 | 字 | 加 | 编码 | 格式 | 哈希 | 算法 | 类型 | 文件 | 命令 | 变量 | 环境
        | 里 | 中 | 时 | 生成 | 提供 | 管理 | 配置 | 或 | 和 ) {HAN}
      | \x20 (?: \( | -\x20 | — | (?: and | but | if | so | for | on | at | btw | now | today | yesterday
        | until | unless | because | which | please ) \b ) ) ) (?<last>) )?
  ]=],
  -- Ahead is a word that few things but a password look like.
  CHOSEN = [=[ (?= [A-Za-z\d]{1,30}+ [!@\#$%^&*] | (?: [A-Z][a-z]{2,20}+ ){1,4}+ \d{2,8}+ (?!\w) )
    (?= \S{0,40}? \d ) (?= \S{8} ) ]=],
  -- A word that is long and mixed enough to be worth judging as a key.
  RANDOM = [=[
    (?= [\w+/-]{0,40}? (?: \d | [A-Z][a-z]?[A-Z][a-z]?[A-Z] ) )
    (?= [\w+/-]{0,40}? [A-Za-z\d]{12} | (?:[A-Z\d]{4,5}-){3} )
    (?<bare> [\w+/-]{16,}+ =*+ ) (?! [(@] | [.:]\w )
  ]=],
}
