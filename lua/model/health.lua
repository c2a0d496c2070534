local spend = require("model.spend")
local text = require("base.text")

---@type Health
return {
  title = "Spend",
  order = 60,
  status = function(project)
    local today = spend.today(project)
    local lines = {
      ("%d of %d tokens today, in %s"):format(
        today.tokens,
        today.limit,
        text.count(today.calls, "model call")
      ),
    }
    lines[2] = spend.exhausted(project)
      and "Automatic memory and skills passes wait until tomorrow (UTC)"
    return today, lines
  end,
}
