test("the shipped list adds nothing to the built-in formats", function()
  local prose = "task-management 工号 ACME-00c0ffee"
  equal(redact(prose), prose)
  equal(redact("sk-" .. ("a1"):rep(16)), "[redacted-key]")
end)
