-- Secrets that are known by their own form, wherever they stand.
local KEY, TOKEN, PRIVATE_KEY = "[redacted-key]", "[redacted-token]", "[redacted-private-key]"

local FRAGMENTS = {
  -- Lines of base64, with whatever a listing, a diff or a string puts between them.
  KEYLINES = [=[ (?: [\s\S]{0,72}? [A-Za-z0-9+/]{24} [A-Za-z0-9+/=]*+ )*+
  (?: {BREAK} [A-Za-z0-9+/]{1,23}+ =++ )? ]=],
  -- Tells `sk-` and a key from `sk-fading-circle`: some part is too long or too mixed for a word.
  NONAME = [=[ (?= \d{8,}+ (?![\w-]) | [\w-]{0,80}? (?: [a-z]{20} | [A-Za-z]\d++[A-Za-z]++\d
    | [A-Z][a-z]?[A-Z][a-z][A-Z]
  | (?= \d*+[A-Za-z] ) (?= [A-Za-z]*+\d ) [A-Za-z\d]{12} | abcdef ) ) ]=],
}


---The marker, the prefixes as clues, and the whole token.
---@type [string, string, string][]
-- stylua: ignore
local VENDORS = {
  { "[redacted-jwt]", "eyJ", [=[ eyJ [\w-]++ (*SKIP) \.[\w-]++ \.[\w-]++ (?: \.[\w-]{16,}+ \.[\w-]++ )? ]=] },
  { TOKEN, "eyJhdXRocyI6", [=[ eyJhdXRocyI6 [\w+/=]++ ]=] }, -- Docker's logins
  { TOKEN, "eyJhIjoi", [=[ eyJhIjoi [\w+/=]{60,}+ ]=] }, -- Cloudflare's tunnels
  { KEY, "sk- pk- rk-", [=[ [spr]k- {NONAME} [\w-]{8,}+ (?: \.[\w-]{16,}+ )? ]=] },
  { KEY, "sk_ rk_", [=[ [sr]k_ (?: (?:live|test|prod)_ [A-Za-z\d]{8,}+
    | [A-Za-z\d]{24,}+ ) [\w-]*+ ]=] }, -- Stripe and others
  { KEY, "whsec_", [=[ whsec_ [A-Za-z\d+/=]{16,}+ ]=] },
  { KEY, "AIza", [=[ AIza [\w-]{30,}+ ]=] }, -- Google
  { KEY, "GOCSPX-", [=[ GOCSPX- [\w-]{16,}+ ]=] },
  { TOKEN, "ya29. 1//0", [=[ (?: ya29\.(?:c\.)? | 1//0 ) [\w-]{20,}+ ]=] },
  { KEY, ":APA91b", [=[ [\w-]{8,24}+ :APA91b [\w-]{20,}+ ]=] },
  { KEY, "AKIA ASIA", [=[ (?: AKIA [A-Za-z\d]{12,}+ | ASIA [A-Z\d]{16} \b ) ]=] }, -- Amazon
  { TOKEN, "IQoJb3Jp FwoGZXIv FQoGZXIv", [=[ (?: IQoJb3Jp | F[wQ]oGZXIv ) [\w+/=]{30,}+ ]=] },
  { KEY, "LTAI AKID AKLT", [=[ (?: LTAI | AKID | AKLT )
    (?=\w{0,40}\d) [A-Za-z\d]{12,}+ ]=] }, -- Alibaba, Tencent, Volcengine
  { KEY, "Q~", [=[ [\w.~-]{3} [78] Q~ [\w.~-]{30,}+ ]=] }, -- Microsoft Entra
  { TOKEN, "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", [=[ (?: gh[pousr] | github_pat ) _ [\w-]{8,}+ ]=] },
  { TOKEN, "glpat- gldt- glrt- glptt- glcbt- gloas- glft- glsoat- glagent-",
    [=[ gl (?:pat|dt|rt|ptt|cbt|oas|ft|soat|agent) - [\w-]{8,}+ (?: \.\w{2,}+ \.\w++ )? ]=] },
  { TOKEN, "GR1348941", [=[ GR1348941 [\w-]{16,}+ ]=] },
  { TOKEN, "xox xapp-", [=[ (?: xoxe\. )? (?: xox[abcdeprs] | xapp ) -
    (?=[\w-]{0,40}[\dA-Z]|[a-z]{8}) [\w%-]{8,}+ ]=] }, -- Slack
  { TOKEN, "npm_", [=[ npm_ [A-Za-z\d-]{20,}+ ]=] },
  { TOKEN, "pypi- pypi_", [=[ pypi[_-] {NONAME} [\w-]{20,}+ ]=] },
  { KEY, "SG.", [=[ SG\. [\w-]{16,}+ \. [\w-]{16,}+ ]=] }, -- SendGrid
  { KEY, "key-", [=[ (?<!-) key- [a-f\d]{32} \b ]=] }, -- Mailgun
  { KEY, "-us", [=[ [a-f\d]{32} -us \d\d? \b ]=] }, -- Mailchimp
  { KEY, "SK0 SK1 SK2 SK3 SK4 SK5 SK6 SK7 SK8 SK9 SKa SKb SKc SKd SKe SKf", [=[ SK [a-f\d]{32} \b ]=] }, -- Twilio
  { TOKEN, ":AA", [=[ (?:bot)? \d{6,12}+ :AA [\w-]{28,}+ ]=] }, -- Telegram
  { TOKEN, ".G .X .Y", [=[ [MNO][\w-]{22,27}+ \. [GXY][\w-]{5} \. [\w-]{25,}+ ]=] }, -- Discord
  { TOKEN, ".atlasv1.", [=[ \w{10,16}+ \.atlasv1\. [\w=-]{20,}+ ]=] }, -- Terraform
  { KEY, "AGE-SECRET-KEY-", [=[ AGE-SECRET-KEY-1 [A-Z\d]{20,}+ ]=] },
  { TOKEN, "dapi", [=[ dapi [a-f\d]{32} (?:-\d)? ]=] }, -- Databricks
  { TOKEN, "ATATT ATBB ATCTT AKCp cmVmdGtu", [=[ (?: ATATT | ATBB | ATCTT | AKCp
    | cmVmdGtu ) [\w=-]{24,}+ ]=] }, -- Atlassian, JFrog
  { TOKEN, "EAA", [=[ EAA [A-Z] (?=\w{0,60}\d) (?=\w{0,60}[a-z]) [\w-]{50,}+ ]=] }, -- Meta, Square
  { TOKEN, "dt0c01.", [=[ dt0c01\. \w{24} \. \w{32,}+ ]=] }, -- Dynatrace
  { TOKEN, "re_", [=[ (?<![_-]) re_ {NONAME} [A-Za-z\d]{8} _ [A-Za-z\d]{16,}+ ]=] }, -- Resend, unlike Stripe's refunds
  { KEY, "oy2", [=[ oy2 [a-z\d]{43} \b ]=] }, -- NuGet
}

-- Prefixes that are followed by one random run.
local PREFIXES = [[
  hf_ gsk_ r8_ xai- pplx- nvapi- fw_ tvly- csk- pcsk_ lsv2_ jina_ fc- dop_v1_ doo_v1_ dor_v1_ shpat_
  shpss_ shpca_ shppa_ sq0atp- sq0csp- dckr_pat_ hvs. hvb. hvr. dp.pt. dp.st. dp.sa. lin_api_ ntn_
  secret_ figd_ PMAK- NRAK- NRII- glsa_ glc_ sntrys_ sntryu_ sbp_ sb_secret_ pscale_tkn_ pscale_pw_
  rubygems_ pul- xkeysib- tskey- nfp_ rnd_ fo1_ fm2_ sqp_ squ_ sqa_ CCIPAT_ bkua_ HRKU- ops_
  phx_ pat-na1- pat-eu1- CFPAT- sl. AVNS_ npg_ vcp_ wandb_v1_ bce-v3/
]]

---@type RuleSet
local rules = {
  fragments = FRAGMENTS,
  -- A block with no end, as when a tool showed only the head of a file, loses its key-like lines.
  {
    clues = { "PRIVATE KEY" },
    pattern = [=[ (?<bare> -{4,5}\x20?BEGIN\x20 [A-Z\d\x20]{0,30}? PRIVATE\x20KEY (?:\x20BLOCK)? \x20?-{4,5}
      (?: (?: [^-]++ | -(?!---\x20?(?:BEGIN|END)\x20) )*+ ----\x20?END\x20 [A-Z\d\x20]*+ -*+
        | (?= [\s\S]{0,200}? [A-Za-z0-9+/]{24} ) {KEYLINES} )) ]=],
    kind = "format",
    marker = PRIVATE_KEY,
  },
  -- The tail of a block.
  {
    clues = { "PRIVATE KEY" },
    anywhere = true,
    pattern = [=[ (?<![A-Za-z0-9+/]) (?<bare> (?: [A-Za-z0-9+/=]{24,}+ [^A-Za-z-]{0,16}?
      (?=[A-Za-z+/-]) )++ (*SKIP)
      (?: [A-Za-z0-9+/=]{1,23}+ [^A-Za-z-]{0,16}+ )? -{5,6}END\x20 [A-Z\d\x20]{0,30}? PRIVATE\x20KEY [A-Z\x20]*+ -*+ ) ]=],
    kind = "format",
    marker = PRIVATE_KEY,
  },
  -- A key without its first line (OpenSSH, PKCS #8, PKCS #1, EC), or a whole block in base64.
  {
    clues = { "b3BlbnNzaC1r", "IBADAN", "IBAAK", "CAQEE", "CAQAw", "AgEAMB", "LS0tLS1CRUdJTi" },
    pattern = [=[ {START} (?<bare>
      (?: b3BlbnNzaC1rZXk | MII[\w+/]{3} (?:IBADAN|IBAAK) | MH[cQ]CAQEE | MC4CAQAw | MIGHAgEAMB
        | LS0tLS1CRUdJTi (?: BQUklWQVRF | BSU0EgUFJJ | BFQyBQUklW | BPUEVOU1NI ) )
      [A-Za-z0-9+/=]*+ (?: \s{1,16}+ [A-Za-z0-9+/=]{24,}+ )*+ ) ]=],
    kind = "format",
    marker = PRIVATE_KEY,
  },
  {
    clues = { "Private-Lines:", "Static key" }, -- PuTTY, OpenVPN
    pattern = [=[ (?: Private-Lines:\x20\d++ | BEGIN\x20OpenVPN\x20Static\x20key\x20V1----- ) \s++
      (?<bare> [A-Za-z0-9+/=]{16,}+ (?: \r?\n (?: [A-Za-z0-9+/=]{16,}+ | [A-Za-z0-9+/]++=++ ) $ )*+ ) ]=],
    kind = "format",
    marker = PRIVATE_KEY,
  },
}

for _, vendor in ipairs(VENDORS) do
  local marker, prefixes, token = table.unpack(vendor)
  local rule = { clues = {}, pattern = "{START} (?<bare>" .. token .. ")", kind = "format" }
  rule.marker = marker
  for prefix in prefixes:gmatch("%S+") do
    table.insert(rule.clues, prefix)
  end
  table.insert(rules, rule)
end

for prefix in PREFIXES:gmatch("%S+") do
  local pattern =
    [=[ {START} (?<![_-]) (?<bare> \Q%s\E (?= [\w.-]{0,40}? [A-Za-z\d]{12} | [a-f\d]{8}- )
    [\w-]{16,}+ (?: [./+][\w-]{8,}+ )*+ =*+ ) ]=]
  table.insert(
    rules,
    { clues = { prefix }, pattern = pattern:format(prefix), kind = "key", marker = TOKEN }
  )
end

-- An AWS secret key has no prefix, but often follows its id, as in the console's CSV file.
table.insert(rules, {
  clues = { "AKIA", "LTAI", "AKID", KEY },
  pattern = [=[ \[redacted-key\] ["']? [\s,:/|]{1,4} ["']? (?<bare> [A-Za-z\d+/]{30,40}+ ) (?![\w+/=]) ]=],
  kind = "opaque",
})

return rules
