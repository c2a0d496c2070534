-- What a value looks like, wherever it stands. Each shape is a pattern of redact.expression.
local shapes = {}

-- Nothing is left of it but markers.
shapes.REDACTED =
  [=[ \A (?: [A-Za-z]{1,10}\x20 )? (?: \W{0,3} \[redacted[a-z-]*+\]? )++ \W{0,3} \z ]=]

-- It says where the secret is: in a variable, a template, a command's output or a vault.
shapes.REFERENCE = [=[
    \A (?: [A-Z][a-z]+\x20 )? (?:
        \\? \$ (?: [{(] | \d\z | env: | (?:[A-Z_][A-Z\d_]*+ | [A-Za-z_]++\d{0,3}) (?: \z | [-.\[/:] ) )
      | %(?: [\w.]+% | env\( | [sdvrq]\b | \( | \{ ) | \{\{ | \{% | <[%?] | \#\{ | \(\( | @[\w.]+@\z | __\w+__\z
      | \{ [\w.\[\]'"()\x20]*+ (?:![rs])? \}? \z | [:@*&] [a-z_-]++ \z | @\w+\.\w+\(
      | ! (?: !\w | Ref | Sub | GetAtt | ImportValue | vault | secret | (?i:env) | include | encrypted )
      | [\^~]? \d\d? \. \d++ \. \d{1,3}+ (?: \z | -[a-z] ) | --[a-z] | \? [a-z]++ \z
      | [a-z][\w.-]*+ : (?: \d++ \. \d [\w.-]*+ | \$\w++ ) \z | \( [A-Z][A-Z\d_]++ \)? \z
      | ENC[\[(] | \{cipher\} | AQICA
      | (?i: env|vault|op|ssm|arn|ref|secrets?|secretref|secretsmanager|keyring|file|sm|sha\d+ ) [:+]
    )
  | \$\{ [A-Za-z_][\w.]*+ (?: \} | \z ) | \{\{ [\w.\x20]++ (?: \}\} | \z ) | [:\x20_-] \{ [a-z_.]++ \}
]=]

-- It stands for a secret that the reader is to fill in, or that has been masked.
shapes.PLACEHOLDER = [=[ (?i)
    \A (?: [a-z]{1,10}\x20 )? (?:
        < (?: [a-z][a-z\x20_./:'-]*+ \d{0,3} [a-z\x20_-]*+ | {HAN}[^>]*+ ) >? \z
      | \[ [a-z\x20_-]++ \]? \z | \( [a-z\x20_-]++ \)? \z | &lt;
      | (?!{HAN}{3}) [\W_]++ \z | x++ \z | n/a \z
    )
  | \*{3} | (?<![a-z\d]) x{4,}+ (?![a-z\d]) | x{8} | [_-]xxx\z | \.\.\. (?: \w{0,4} \z | \s ) | …
  | •• | ●● | 0{8}-0{4}
  | \A (?! [^\d]*+ \d++ [a-z] ) [a-z\d_\x20.:<-]{0,40}? (?<![a-z])
    (?: your | (?:change|replace|fill|set)[_\x20-]?(?:me|this|with|in) |
    (?:insert|paste|enter|put|generate)[_\x20-]
      | placeholder | (?: todo|tbd|fixme|here|example|sample|dummy|fake|mock|redacted ) (?![a-z])
      | not[_\x20-]?(?:set|a[_\x20-]|real|needed|used) )
    [a-z_\x20.>!-]*+ \z
]=]

-- A vendor's prefix with no token after it.
shapes.MASKED =
  [=[ (?i) \A [\w.-]{0,16}? (?: x{8} [x_.-]*+ \z | (?<![a-z\d]) your [a-z_-]++ \z ) | \A {MARKER} \z ]=]

-- A path, a file's name or an address on the web.
shapes.LOCATION = [=[
    \A (?: ~?/ | \.\.?/ | [A-Za-z]:\\ ) (?: [\\/]?+ (?: [a-z\d_.@-]++ | (?:[A-Z][a-z\x20]++){1,3} )
    (?=[\\/]|\z) ){1,3}+
  | \A (?: ~ | \.\.? ) / | \A <? [a-z][a-z+]{1,15} :// | \A \.env
  | \A [a-z][a-z_.-]*+ (?: / [a-z][a-z_.-]*+ \d? )++ /? \z
  | \A [\w./-]+ \. (?: pem|key|pub|crt|json|ya?ml|toml|ini|conf|env|txt|md|p12|pfx|jks|gpg|asc|[jt]sx?
    |py|go|rs|rb|java|php|lua|sh|c|h|html|xml|properties|log|sql|csv ) (?: :\d++ )* \z
]=]

-- A call, an index or a generic type. A password with brackets just goes on after them.
shapes.CALL = [=[
  \A (?! .*? [)\]>] [A-Za-z\d] (?<![-=]>.) ) [&*!(\[{@$]*+
  (?: [a-z_][\w$]*+ (?: \. [a-z_][\w$]*+ )++
    | (?: (?: _*+ (?: [A-Za-z][a-z]++ | [A-Z]{2,}+ | [a-z](?![A-Za-z\d]) ) )++ \d{0,3}+
    (?: \??\. | -> | :: )? )++ ) !?
  [(\[<{] (?: [\w$.,:=&*/+'"`\[\]()<>{}?-]*+ \z | (?: .*? \( )? ["'`] )
]=]

-- Letters and the punctuation of code, as in identifiers and words.
shapes.PLAIN =
  [=[ \A [-+&*!(\[{@$]*+ [A-Za-z_] (?: \.\# | [A-Za-z_.:>|?+=,;/'\[\](){}-] )*+ \**+ \z ]=]
-- An identifier with a digit or two, such as `password2` or `token_b64`.
shapes.NUMBERED =
  [=[ \A (?: [A-Za-z_.$]++ (?: \d\d?+ (?![a-z\d]) | (?=[!+-]) ) )++ [A-Za-z_.$]*+ (?: ! | [+-]\d++ )? \z ]=]
shapes.VARIABLE = [=[ [.:>|?+=,;/\[({] | \A [A-Z]++ (?: _[A-Z]++ )++ \z ]=]
shapes.JOINED = [=[ \A [A-Za-z]{2,}+ [._+] [A-Za-z]{3,}+ \z ]=]
-- Words in a row, unless they name a secret or begin with a home of settings.
shapes.PHRASE =
  [=[ (?i) \A (?! .*? (?: passw | pw | token | cred | auth | (?: pass | secret | key ) s? \z ) )
  (?! (?: env | vars? | local | data | process | config | settings | secrets | this | self ) [._] )
  [a-z]{2,}+ (?: [\x20._+-] [a-z]++ )++ \z ]=]
shapes.BOAST = [=[ \A (?: (?i: super | my_?secret ) | secret \z ) ]=]
shapes.CONSTANT = [=[ \A [A-Z][A-Z\d]*+ (?: _[A-Z]++\d{0,2} )++ \z ]=]
shapes.INFLECTED =
  [=[ \A [A-Za-z-]{2,}? (?: ed|ing|ly|[ai]ble|ive|ous|less|ful|[ts]ion|ment|[tc]ial|ical|ness|ity ) \z ]=]
shapes.KEYBOARD = [=[ (?i) qwert | asdfg | zxcvb | abcde | qazwsx ]=]

-- Terms that hold digits without being any more secret for it.
shapes.TERM = [=[
  (?<![A-Za-z\d]{2}(?=[a-z])) (?i: u?int(?:8|16|32|64|256) | (?:base|bytes|float)(?:32|58|64)
    | b64 | utf-?(?:8|16) | sha-?(?:1|256|384|512) | md5 | aes-?(?:128|256) | rsa-?[24]0\d\d
    | [hre]s(?:256|384|512) | (?:ed|x)25519 | x\.?509 | pkcs\#?\d\d? | pbkdf2 | argon2(?:id?)?
    | oauth2 | auth0 | [2m]fa | fido2 | 1password | k8s | i18n | ipv[46] | ec2 | wpa[23] | chacha20
    | gpio\d++ | tls1\.\d | uuid-?v?4 )
  | (?<=[a-z]) V\d \z | (?<![A-Za-z\d]) (?: [uif](?:8|16|32|64) | [sS]3 | [vV]\d ) (?![A-Za-z\d])
]=]

-- A version, date, quantity, ticket, mail address or the like.
shapes.TECHNICAL = [=[ \A (?:
    (?! [\d-]{40} ) [v^~>=]*+ \d++ (?: [.:/,-] \d++ )++ (?: [TZ+-] [\w:.+-]*+ )?
  | \d++ (?: -[a-z-]++ | (?i: st|nd|rd|th|m?s|secs?|m|mins?|h|hrs?|d|days?|[kmg]i?b?|bits?|bytes?|px|x ) | [%+] )
  | \d++ \. (?: second|minute|hour|day|week|month|year ) s? | (?: \d++ [dhms] ){2,}+ | PT? \d++ [DHMS]
  | (?: [A-Z]{2,10}[-_] | [\[(]? \# | (?i:rfc|pr|cve|iso|sp|issue|bug|error)[\#-]? ) \d[\d-]*+ (?: [A-Z] | \]\(.* )?
  | 0x [[:xdigit:]]{1,8}+ [uUlL]*+ | \# [[:xdigit:]]{6}
  | [\w/@-]+ @ \d++ \. \d .* | [A-Za-z]++ \$ \d
  | [\w.+-]++ @ [a-z][a-z\d-]*+ (?: \.[a-z]{2,}+ )++
  | [a-z]{2} - [a-z]++ - \d | [\w.-]++ : \d{2,5} | \d{1,5} : \d{1,5} | [a-z_]++ = \d++
  | [a-z_]++ (?: [.:] (?: [a-z_]++ | \d++ ) ){2,}+
) \z ]=]

-- It picks a field of a page, in CSS or XPath.
shapes.SELECTOR =
  [=[ \A (?: [\#.] [A-Za-z_-]*? (?i: pass|pwd|token|secret|key ) [A-Za-z_-]*+ \z | // [\w*]++ \[ ) ]=]

-- GraphQL's type of a last parameter.
shapes.TYPE = [=[ \A [A-Z][A-Za-z]++ ! \) [:{]? \z ]=]

-- A pattern for passwords.
shapes.PATTERN =
  [=[ \A /? \^ [(\[.\\] | \A \(? (?: \.[*+] | \[\^ ) | \[ (?:a-z|A-Z|0-9) | \(\?[=:!] | \A
    (?:required|nullable|sometimes) [|,] ]=]

-- The quote ended a string, as in `print("password:", end="")`, and this is the code after it.
shapes.SEQUEL = [=[ \A (?: [ \t] | [,;)\]}+.] (?: .*? [\x20(] | .*? [+.,=:] \z | \W*+ \z ) ) ]=]

-- A UUID, a digest or an account on a blockchain, perhaps with words before it.
shapes.IDENTIFIER = [=[ [[:xdigit:]]{8} (?: -[[:xdigit:]]{4} ){3} - [[:xdigit:]]{12}
  | \A (?: (?: [a-z]++\d? [-_:] )* [[:xdigit:]]++ \z | sha\d++- | 0x[[:xdigit:]]{1,40}+ [uUlL]*+ \z ) ]=]

-- A key's bytes as source code lists them, unless they are zeros or just count up.
shapes.BYTES = [=[ \A (?! (?: (?:0x)? 0?\d , \s*+ ){4} ) (?: {BYTE} , \s*+ ){15} {BYTE} ]=]

-- A sentence for a person, unlike a phrase In Title Case.
shapes.MESSAGE =
  [=[ \A [A-Z] (?! [a-z]*+ (?: \x20 [A-Z][a-z]*+ ){2,}+ \z ) \D*+ \z | [.:?] \s*+ \z ]=]

-- A field's label in another language.
shapes.LABEL = [=[ \A (?: (?![a-z]) [A-Za-z\x20'-]*+ [\xC3-\xC5\xE1] [A-Za-z\x20'?\x80-\xFF-]*+ \z
  | (?: Password|Passwort|Kennwort|Wachtwoord|Senha|Palavra-passe|Clave|Contrasenya|Parola|Parole|Salasana
    |Passord|Adgangskode|Heslo|Geslo|Lozinka|Parool|Sandi|Geheimnis ) (?: \x20 [a-z]++ )? \z
  | (?! .*? [A-Za-z\d]{6} ) .*? (?: [\xE3-\xEF] | (?: [\xCE-\xDB][\x80-\xBF] ){3} ) ) ]=]

-- A few Chinese characters with none that labels, messages and placeholders are made of.
shapes.CHINESE = [=[ \A (?: {HAN}{1,8}+ \d{4,}+ [!-~]?
  | (?! .*? (?: 密 | 码 | 碼 | 令 | 钥 | 鑰 | 凭 | 证 | 号 | 號 | 请 | 請 | 输 | 填 | 必 | 不 | 未 | 已 | 无 | 空 | 错 | 略 | 隐 | 敏
    | 位 | 字 | 的 | 同 | 见 | 待 | 改 | 换 | 置 | 认 | 录 | 短 | 弱 | 强 | 选 | 示 | 忘 ) ) [A-Za-z\d]*+ {HAN}{3,8}+ [A-Za-z\d!]*+ ) \z ]=]

return shapes
