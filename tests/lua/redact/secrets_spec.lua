local secrets = require("redact.secrets")

local FILLER = ("a1B2c3"):rep(7)

describe("the built-in redaction", function()
  for source, expected in pairs({
    ["use sk-" .. FILLER .. " now"] = "use [redacted-key] now",
    ["密钥是pk-12345678。"] = "密钥是[redacted-key]。",
    ["AIza" .. FILLER] = "[redacted-key]",
    ["(AKIAABCDEFGH12345678)"] = "([redacted-key])",
    ['"line\\nghp_' .. FILLER .. '"'] = '"line\\n[redacted-token]"',
    ["xoxb-123-456-789 glpat-abcdefgh"] = "[redacted-token] [redacted-token]",
    ["npm_" .. FILLER] = "[redacted-token]",
    ["eyJhbGci.eyJzdWIi.c2ln-_x."] = "[redacted-jwt].",
    ["Authorization: Bearer " .. FILLER] = "Authorization: Bearer [redacted]",
    ['password = "hunter 22"'] = 'password = "[redacted]"',
    ['{"apiKey": "abcdefgh", "n": 1}'] = '{"apiKey": "[redacted]", "n": 1}',
    ['{\\"token\\":\\"abcdefgh\\"}'] = '{\\"token\\":\\"[redacted]\\"}',
    ["export DB_PASSWORD=swordfish\nNEXT=1"] = "export DB_PASSWORD=[redacted]\nNEXT=1",
    ["AWS_SECRET_ACCESS_KEY=abc/def+123"] = "AWS_SECRET_ACCESS_KEY=[redacted]",
    ["DB_PASSWORD=ab(c)d&e;f,12 next"] = "DB_PASSWORD=[redacted] next",
    ["(set API_TOKEN=abc123def), then"] = "(set API_TOKEN=[redacted]), then",
    ["user=me\ndb_password=swordfish\n"] = "user=me\ndb_password=[redacted]\n",
    ["mysql --password=swordfish db"] = "mysql --password=[redacted] db",
    ["'password' => 'swordfish',"] = "'password' => '[redacted]',",
    ['TOKEN="${TOKEN:-swordfish}"'] = 'TOKEN="${TOKEN:-[redacted]}"',
    ["The password: `swordfish`."] = "The password: `[redacted]`.",
    ["send Bearer abcdefghijklm along"] = "send Bearer [redacted] along",
    ["Authorization: Basic bWFkZTp1cA=="] = "Authorization: Basic [redacted]",
    ["postgres://app:sw0rd!fish@db/app"] = "postgres://app:[redacted]@db/app",
    ["curl x?token=abc123def&y=1"] = "curl x?token=[redacted]&y=1",
    ["a\n-----BEGIN RSA PRIVATE KEY-----\n" .. FILLER .. "\n-----END RSA PRIVATE KEY-----\nb"] = "a\n[redacted-private-key]\nb",
    ["1: -----BEGIN PRIVATE KEY-----\n2: " .. FILLER .. "\n3: " .. FILLER .. "\n(more)"] = "1: [redacted-private-key]\n(more)",
  }) do
    it("takes " .. expected:gsub("\n", " "), function()
      assert.equal(expected, secrets.redact(source))
      assert.equal(expected, secrets.redact(expected))
    end)
  end

  for _, source in ipairs({
    "task-management and network-interfaces",
    "npm_config_registry_fallback_url",
    "token: string",
    "secret: Uint8Array",
    "const token = await fetchToken(user)",
    "password = request.form.password",
    "login(token=session.token, password=password2)",
    'if token == "identifier" then',
    "TOKEN=${GITHUB_TOKEN}",
    "SECRET=$(cat file)",
    'TOKEN="$GITHUB_TOKEN"',
    'token: "${{ secrets.DEPLOY }}"',
    'TOKEN=os.getenv("TOKEN")',
    "SECRET=load(path).strip()",
    "Authorization: `Bearer ${token}`",
    '"Authorization": "Bearer " + token',
    'print("Enter password:", end="")',
    'input("Password: ").strip()',
    'log("token=" + token + " sent")',
    "tokens.map(token => token.value)",
    "The API uses Bearer authentication.",
    "Authorization: Basic authentication is off",
    "Deploy token: `DEPLOY_TOKEN`, API secret: `~/.config/app/key`",
    "http://localhost:8080/@scope/name and postgres://app:${PASSWORD}@db",
    "-----BEGIN CERTIFICATE-----",
  }) do
    it("leaves " .. source, function()
      assert.equal(source, secrets.redact(source))
    end)
  end

  it("takes any value in an error's detail", function()
    assert.equal("bad token: [redacted] given", secrets.redact("bad token: swordfish given", true))
  end)
end)

describe("an answer", function()
  for question, answer in pairs({
    ["What is the database password?"] = "marigold",
    ["What's the password for the staging server? It is not in .env."] = "Tr0ub4dor&3",
    ["Which password should I use?"] = "hunter2!x",
    ["Database password?"] = "swordfish",
    ["Enter the passphrase:"] = "correct horse battery staple",
    ["Please paste your API key."] = "9f8Kq2LmZx7Rt4Vb1Nc6",
    ["数据库密码是什么？"] = "marigold",
    ["请提供测试环境的密码。"] = "Abc@123456",
  }) do
    it("is a secret after " .. question, function()
      assert.equal("[redacted]", secrets.redact_answer(question, answer))
    end)
  end

  for question, answer in pairs({
    ["Which password hashing algorithm?"] = "argon2id",
    ["Where should I store the password?"] = "keychain",
    ["Should I reset the password?"] = "no",
    ["Shall I log the password?"] = "never",
    ["Should I also rotate the admin password?"] = "yes but only after the release",
    ["How do I get the password?"] = "ask me each time please",
    ["Which library should verify the token?"] = "jose4j",
    ["要不要重置密码？"] = "不要，以后都别动它",
    ["Which port?"] = "5433",
  }) do
    it("is kept after " .. question, function()
      assert.equal(answer, secrets.redact_answer(question, answer))
    end)
  end
end)
