local function order(entries)
  for _, entry in ipairs(entries) do
    entry.section = entry.section or ""
  end
  return decide("briefing_order", { entries = entries }).order
end

test("the newest come first, then listed rules, then those worded as one", function()
  local entries = {
    { text = "The shed is blue." },
    { text = "Never water at noon." },
    { text = "Prices are whole cents.", section = "Rules" },
    { text = "Mint is in a pot.", recency = 2 },
    { text = "Install with pnpm.", recency = 1 },
  }
  equal(order(entries), { 5, 4, 3, 2 })
end)

test("much that is new does not push out an old rule", function()
  local entries = {
    { text = ("long "):rep(400), recency = 1 },
    { text = ("more "):rep(400), recency = 2 },
    { text = "不要在中午浇水。" },
  }
  equal(order(entries), { 1, 3, 2 })
end)
