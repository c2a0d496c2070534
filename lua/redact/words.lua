-- Word lists that tell a weak password from the code and prose that stand in the same places.
local words = {}

---@param list string
---@return table<string, true>
local function set_of(list)
  local set = {}
  for word in list:gmatch("%S+") do
    set[word] = true
  end
  return set
end

---Values that switch something on or off, or name a type. They are no secret anywhere.
words.KEYWORDS = set_of([[
  true false null none nil undefined yes no on off enabled disabled required optional empty blank
  unset default auto inherit include omit always never string str text int integer number boolean
  bool bytes any unknown object varchar hidden masked redacted removed omitted filtered encrypted
  hashed sensitive bearer basic digest oauth jwt prompt stdin env keychain keyring vault
]])

---What a manual writes in a secret's place.
words.NAMES = set_of("password passwd pass passphrase token apikey")

---What identifiers and sentences about secrets are made of.
words.CODE = set_of([[
  password passwords passwd pass pwd pw passphrase secret secrets token tokens key keys apikey api
  auth authorization credential credentials creds cred session cookie csrf xsrf jwt bearer access
  refresh private public client user username account login config cfg conf settings options opts
  args argv params props env environ process os self this cls ctx context req request res response
  body form data input output value values val var vars local field string str text char bytes byte
  buffer buf type hash hashed raw plain new old current confirm stored saved provided given entered
  generated encoded decoded encrypted decrypted expected actual result item entry row record line
  match arg param name id header headers payload get set read load fetch await async function func fn
  lambda def return yield typeof const let mut ref option optional required secure model schema
  store storage vault db database tls cert files file path state next prev tmp temp candidate tok
  email label title error message invalid missing length min max minimum maximum characters chars reset
  change forgot enter manager service provider source list map dict array slice vec box column
  binary like attempt answer guess choice material seed supplied typed info split details significant
  identifier literal keyword operator comment number word eof parts other own
]])

---Words of ordinary sentences, and the commands that follow a variable on a command line.
words.PROSE = set_of([[
  a an the is are was were be been being am has have had do does did not no nor and or but if then
  than as at by for from in into of on onto to with without within via per over under about after
  before between during until when where which who whose what why how that this these those it its
  they them their there here you your yours we our ours i me my mine test he she his her must should can
  cannot could may might will would shall need needs see use uses ask run check same also only just
  still now never always already again too very so both each every all any some either neither
  please e.g i.e etc up out down off back gone fine okay ok good bad weak strong long short wrong
  right correct incorrect valid safe unsafe insecure simple easy hard complex random unique
  different stale bogus lost known shown sent kept held left made read written hidden taken chosen
  forgotten stolen broken built found given put reset mandatory necessary unnecessary important
  present absent visible plaintext cleartext clear ready live dead due free case case-sensitive
  case-insensitive one two first last once twice whatever something nothing anything everything
  somewhere elsewhere anywhere above below later today tomorrow yesterday instead anymore yet
  enough more less most least longer shorter stronger weaker better worse garbage junk work works
  fails expires changes exists matches contains applies lives comes goes stays flag option switch
  argument parameter variable policy rotation strength complexity protection support expiry
  irrelevant redundant obsolete insufficient sufficient inconsistent consistent equivalent
  transient persistent silent constant fresh faster slower cheap trivial obvious unclear
  continue proceed login access unlock confirm expire match verify
  mismatch failure success done bcrypt scrypt argon ascii unicode numeric alphanumeric lowercase
  uppercase opaque static dynamic automatic temporary permanent global personal internal external
  identical critical minimal write-only read-only single-use one-time per-user
  npm npx yarn pnpm node python make docker psql mysql java cargo go bash sh sudo rails bundle
]])

---Words that people choose as passwords so often that they are taken for one.
words.WEAK = set_of([[
  letmein iloveyou sunshine princess dragon monkey football baseball soccer hockey shadow superman
  batman starwars pokemon swordfish welcome freedom mustang hunter ninja cheese chocolate banana
  butterfly computer charlie michael jessica jennifer jordan ashley daniel thomas summer winter
  flower ginger pepper trustno opensesame changeit toor raspberry tiger topsecret supersecret
  woaini
]])

return words
