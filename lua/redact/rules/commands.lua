-- Command lines and SQL. Flags that name their secret, such as --password, are with assignments.

---The programs, and what comes just before the password among their arguments.
---@type [string, string][]
-- stylua: ignore
local FLAGS = {
  { "mysql mariadb mycli mydumper xtrabackup", [=[ -p (?!\d++:\d) ]=] },
  { "7z rar unrar", [=[ -h?p ]=] },
  { "sshpass", [=[ (?<= sshpass\x20 ) -p {BLANK}? ]=] },
  { "login", [=[ -p (?: {BLANK} | = ) (?! \d{1,5}\b ) ]=] }, -- docker, podman, helm, az, oc, cf
  { "mongo cqlsh nxc crackmapexec evil-winrm ncftp rabbitmqadmin beeline cypher-shell altool", [=[ -p
    (?: {BLANK} | (?!ort) ) (?! \d{1,5}\b ) ]=] },
  { "redis-cli valkey-cli keydb-cli redis-benchmark", [=[ -a {BLANK} ]=] },
  { "sqlcmd bcp osql isql mosquitto_ ipmitool zip unzip", [=[ -P {BLANK}? ]=] },
  { "ldapsearch ldapadd ldapmodify ldapwhoami ldapdelete ldappasswd add-generic-password", [=[ -w
    {BLANK} ]=] },
  { "ssh-keygen", [=[ -[NP] {BLANK} ]=] },
  { "openssl", [=[ -[kK] {BLANK} ]=] },
  { "snmpwalk snmpget", [=[ -[cAX] {BLANK} ]=] },
  { "unlock-keychain create-keychain useradd usermod certutil pihole", [=[ -p {BLANK} ]=] },
  { "curl http wget etcdctl", [=[ (?: -[sSLkfiv]*[uUa] | --(?:proxy-)?user | --auth )
    (?: {BLANK} | = )? [\w.@\\$-]*+ : (?!//) ]=] },
  { "smbclient rpcclient", [=[ (?: -U | --user= ) {BLANK}? ["']? [\w.@\\/-]++ % ]=] },
  { "lftp", [=[ -u {BLANK} [\w.@-]++ , ]=] },
  { "htpasswd", [=[ -[A-Za-z]*b[A-Za-z]*+ {BLANK} (?: -\w++ {BLANK} (?:\d++ {BLANK})? )*+
    (?: \S++ {BLANK} (?=\S++\x20[^\s|>]) )? \S++ {BLANK} ]=] },
  { "rabbitmqctl", [=[ (?: add_user | change_password ) {BLANK} \S++ {BLANK} ]=] },
  { "mysqladmin nmcli", [=[ (?: password | [\w-]++ \.psk ) {BLANK} ]=] },
  { "security", [=[ -P {BLANK} ]=] },
  { "xfreerdp cmdkey signtool", [=[ /p(?:ass)? [:\x20] ]=] },
  { "schtasks netdom manage-bde slmgr", [=[ [/-] (?i: rp | ipk | p[do]? | password[do] ) [:\x20] ]=] },
  { "hash-password rootpw", [=[ --plaintext {BLANK} ]=] },
  { "wpa_passphrase", [=[ (?<= wpa_passphrase\x20 ) (?: "[^"]{1,64}+" | \S++ ) {BLANK} ]=] },
  { "keyvault", [=[ --value {BLANK} ]=] },
  { "ansible-vault", [=[ encrypt_string {BLANK} ]=] },
  { "SETUSER", [=[ > ]=] }, -- Redis
  { "snmp-server", [=[ community {BLANK} ]=] },
  { "isakmp tacacs-server radius-server PRAGMA netsh", [=[ key (?: \x20?=\x20? | \x20 (?:\d\x20)? ) ]=] },
  { "alias", [=[ set {BLANK} \S++ {BLANK} https?://\S++ {BLANK} \S++ {BLANK} ]=] }, -- MinIO
}

---@type Rule[]
local rules = {
  {
    clues = { "curl" },
    anywhere = true,
    pattern = [=[ \x20 (?: -u | --(?:proxy-)?user ) (?: {BLANK} | = )? (?<mark> {QUOTE} ) [^\s:"']{0,100}+ :
      (?<quoted> (?: (?!\k<mark>) . ){1,200}+ ) ]=],
    kind = "password",
  },
  -- Any program that takes a user or a host, and then a -p. MySQL's is followed by the database.
  {
    clues = { " -u ", " -l ", " -h ", "--user", "--host" },
    pattern = [=[ \x20 (?: -[uUlhH] | --user(?:name)? | --host ) \x20 \S{1,100}+ {BLANK} -[pP] \x20 {ARGUMENT} ]=],
    unless = [=[ (?: ^ | \x20 ) (?: mysql | mariadb ) [\w-]*+ \x20 - .*+ \z ]=],
    kind = "guess",
  },
  -- Any other -p, but where it is known to take a folder, a package or a project.
  {
    clues = { " -p " },
    pattern = [=[ \x20 -[pP] \x20 (?= ["']? {CHOSEN} [^\s/]{1,100}+ (?!/) ) {ARGUMENT} ]=],
    unless = [=[ \b (?: mkdir | cp | scp | git | cargo | npx | nix-shell | compose | mysql | mariadb )
      \b [^|;&\r\n]*+ \z ]=],
    kind = "guess",
  },
  -- A word for logging in, the user, and the password.
  {
    clues = { "login ", "logon " },
    pattern = [=[ (?<!\S) (?: [+/] | --? | (?= \w++ \x20 \S{1,60}+ \x20 ["']? {CHOSEN} ) ) (?i: log[io]n ) \x20
      (?! - | (?: to | for | on | at | in | from | as | of | by ) \x20 ) [\w@.-]{1,60}+ \x20
      (?= ["']? [A-Za-z] [\w!@\#$%^&*-]{1,60}+ ["']? (?!\S) ) {ARGUMENT} ]=],
    unless = [=[ (?: GET | POST ) \x20 .*+ \z ]=],
    kind = "guess",
  },
  {
    clues = { "vault login", "unseal", "authtoken" },
    pattern = [=[ (?: vault\x20login | unseal | authtoken ) \x20 {ARGUMENT} ]=],
    kind = "key",
  },
  -- A key given as the user, with no password.
  {
    clues = { "curl" },
    anywhere = true,
    pattern = [=[ \x20-u \x20 ["']? (?<bare> [\w-]{16,200}+ ) : ]=],
    kind = "key",
  },
  {
    clues = { "pass:" }, -- OpenSSL
    pattern = [=[ -(?:pass\w{0,4}) {BLANK} ["']? pass: {ARGUMENT} ]=],
    kind = "password",
    place = "data",
  },
  -- A password that is piped to the program that wants it.
  {
    clues = { "-stdin", "sudo -S", "with-token", "passphrase-fd", "secret ", "kinit", "cryptsetup" },
    pattern = [=[ \b (?:echo|printf) {BLANK} (?: -[ne] {BLANK} | ["']%s["'] {BLANK} )?
      {ARGUMENT} (*SKIP) {QUOTE}? \x20?\|
      .{0,200}? (?: -stdin | sudo\x20-S | --with-token | passphrase-fd
      | secrets?\x20(?:create|set|put) | kinit | cryptsetup ) ]=],
    kind = "password",
    place = "data",
  },
  {
    clues = { "base64" },
    pattern = [=[ \b echo {BLANK} -n {BLANK} {ARGUMENT} (*SKIP) ["']? \x20?\|\x20? base64 (?!\x20-) ]=],
    kind = "guess",
  },
  {
    clues = { "chpasswd" },
    pattern = [=[ \b echo {BLANK} ["']? [\w.-]++ : (?<bare> \S{1,100}? ) ["']? \x20?\| \x20?
      (?:sudo\x20)? chpasswd ]=],
    kind = "password",
    place = "data",
  },
  {
    clues = { "net use" },
    pattern = [=[ \b (?i: net \x20 (?: user \x20 \S++ | use {OPTIONS} /user:\S++ ) ) \x20 (?!/)
      {ARGUMENT} ]=],
    kind = "guess",
  },
  {
    clues = { "net user" },
    pattern = [=[ \b (?i: net \x20 user \x20 \S{1,64}+ \x20 (?!/) {ARGUMENT} ["']? \x20 /add ) ]=],
    kind = "password",
    place = "data",
  },
  {
    clues = { "SecureString" },
    pattern = [=[ (?i) ConvertTo-SecureString {BLANK} (?: -(?:String|AsPlainText|Force) {BLANK} ){0,3}+ {QUOTED} ]=],
    kind = "password",
  },
  {
    clues = { "AUTH " }, -- Redis
    pattern = [=[ (?: ^ | [>"] \x20? ) AUTH \x20 (?: [a-z]++ \x20 )? {ARGUMENT} ]=],
    kind = "guess",
  },
  {
    clues = { "identified", "password" },
    anywhere = true,
    pattern = [=[ (?i) \b (?: identified \s++ (?: with \s++ \w++ \s++ )? by (?: \s++ password )?
        | (?: with|login|encrypted|superuser|createdb|(?:user|role)\s++\S{1,64}+ ) \s++ password (?=\s++')
        | set \s++ password \s++ for \s++ \S{1,100}+ \s*+ = )
      \s++ (?: password\( )? {QUOTED} ]=],
    kind = "password",
  },
  {
    clues = { "identified by" },
    pattern = [=[ (?: IDENTIFIED\x20BY | (?i:user) \x20 \w++ \x20 identified\x20by ) \x20 {BARE}
      (?<last>) ]=],
    kind = "password",
    place = "text",
  },
}

for _, entry in ipairs(FLAGS) do
  local programs, flag = table.unpack(entry)
  local pattern = "{START} (?:%s) [\\w.-]{0,12}+ (?=[ \\t]) {OPTIONS} %s {ARGUMENT}"
  local rule = { clues = {}, kind = "password", place = "data" }
  rule.pattern = pattern:format(programs:gsub(" ", "|"), flag)
  for program in programs:gmatch("%S+") do
    table.insert(rule.clues, program)
  end
  table.insert(rules, rule)
end

return rules
