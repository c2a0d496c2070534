test("each format is taken out", function()
  equal(redact("Use acme_live_0123456789abcdefXYZ."), "Use [redacted].")
  equal(redact("工号是EMP-004217，请核对"), "工号是[redacted]，请核对")
  equal(redact("(https://vault.acme.example/s/x7_k-2)"), "([redacted])")
end)

test("what only looks like one stays readable", function()
  local prose = "Keys start with acme_live_, and TEMP-123456 and EMP-12 are tickets."
  equal(redact(prose), prose)
end)

test("the built-in formats still apply", function()
  lacks(redact("sk-" .. ("a1"):rep(16)), "a1a1")
end)
