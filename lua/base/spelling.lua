local spelling = {}

---How many letters must be added, dropped, changed or swapped to turn `a` into `b`.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local rows = {}
  for i = 0, #a do
    rows[i] = { [0] = i }
    for j = 1, #b do
      local cost = i == 0 and j
        or math.min(
          rows[i - 1][j] + 1,
          rows[i][j - 1] + 1,
          rows[i - 1][j - 1] + (a:byte(i) == b:byte(j) and 0 or 1)
        )
      local swapped = i > 1 and j > 1 and a:sub(i - 1, i) == b:sub(j - 1, j):reverse()
      rows[i][j] = swapped and math.min(cost, rows[i - 2][j - 2] + 1) or cost
    end
  end
  return rows[#a][#b]
end

---@param word string
---@return string
local function bare(word)
  return (word:lower():gsub("[_-]", ""))
end

---The candidate that `word` is likely a slip for.
---@param word string
---@param candidates string[]
---@return string?
function spelling.nearest(word, candidates)
  word = bare(word)
  local best, least = nil, #word > 6 and 3 or 2
  for _, candidate in ipairs(candidates) do
    local apart = math.abs(#word - #bare(candidate)) < least and distance(word, bare(candidate))
    if apart and apart < least then
      best, least = candidate, apart
    end
  end
  return best
end

return spelling
