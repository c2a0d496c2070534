local tables = {}

---@generic K
---@param map table<K, any>
---@return K[]
function tables.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---@generic K
---@param map table<K, any> the smaller one, for speed
---@param other table<K, any>
---@return K[] keys sorted
function tables.common_keys(map, other)
  local keys = {}
  for key in pairs(map) do
    if other[key] then
      table.insert(keys, key)
    end
  end
  table.sort(keys)
  return keys
end

---Items for which `transform` returns nil are left out.
---@generic T, U
---@param list T[]
---@param transform fun(item: T): U?
---@return U[]
function tables.filter_map(list, transform)
  local results = {}
  for _, item in ipairs(list) do
    results[#results + 1] = transform(item)
  end
  return results
end

---@param list table[]
---@param key string
---@return any[] members of the items that have one
function tables.pluck(list, key)
  return tables.filter_map(list, function(item)
    return item[key]
  end)
end

---@generic T
---@param list T[]
---@param keep fun(item: T): any
---@return T[] items those that `keep` accepts
function tables.filter(list, keep)
  local kept = {}
  for _, item in ipairs(list) do
    if keep(item) then
      table.insert(kept, item)
    end
  end
  return kept
end

---@generic T
---@param list T[]
---@return table<T, true>
function tables.set(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

---@generic T
---@param list T[]
---@param key string of a member that tells the items apart; of two that share it, the later wins
---@return { [string]: T }
function tables.by_key(list, key)
  local found = {}
  for _, item in ipairs(list) do
    found[item[key]] = item
  end
  return found
end

---@generic T
---@param list T[]
---@param count integer
---@return T[] items at most `count`
function tables.first(list, count)
  return table.move(list, 1, math.min(count, #list), 1, {})
end

---@generic T
---@param list T[]
---@param count integer
---@return T[] items at most `count`
function tables.last(list, count)
  return table.move(list, math.max(1, #list - count + 1), #list, 1, {})
end

---Appends `more` to `list`.
---@generic T
---@param list T[]
---@param more T[]
---@return T[] list
function tables.extend(list, more)
  return table.move(more, 1, #more, #list + 1, list)
end

---A new list, which leaves both as they are.
---@generic T
---@param list T[]
---@param more T[]
---@return T[]
function tables.joined(list, more)
  return tables.extend(tables.extend({}, list), more)
end

---A new table with the keys of all the arguments; later ones win.
---@param ... table
---@return table
function tables.merge(...)
  local merged = {}
  for _, source in ipairs({ ... }) do
    for key, value in pairs(source) do
      merged[key] = value
    end
  end
  return merged
end

return tables
