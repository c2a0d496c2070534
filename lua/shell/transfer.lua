-- Where copied and moved files land.
local Call = require("shell.call")
local filepath = require("base.filepath")
local uv = require("luv")

local transfer = {}

---@class Transfer
---@field move? boolean
---@field recursive? boolean folders are copied too
---@field keep? boolean a file that is there already stays
---@field into? boolean whether the destination is the folder to put them in; by default, if it is one
---@field unfollowed? boolean a link at the destination is replaced, not written through
---@field contents? boolean a source that ends in "/" stands for what it holds

---@param call ShellCall
---@param source string
---@param target string
---@param how Transfer
local function move(call, source, target, how)
  local scene = call.scene
  local is_link = uv.fs_readlink(source) and not scene:has_lost_link(source)
  local is_folder = scene:kind(source) == "directory" and not is_link
  local there = scene:kind(target)
  if there and how.keep then
    return
  elseif there == "directory" and not uv.fs_readlink(target) then
    local names = scene:list(target)
    if not is_folder or not names or names[1] then
      return
    end
  elseif there and is_folder then
    return
  end
  call:add("move", source, { tree = true, unfollowed = true })
  call:add(
    "overwrite",
    target,
    { unfollowed = true, tree = is_folder, source = is_folder and source or nil }
  )
  if is_link then
    scene:make_link(target)
  end
end

---@param call ShellCall
---@param source string
---@param target string
---@param how Transfer
local function copy(call, source, target, how)
  local effect = how.keep and "touch" or "overwrite"
  local kind, there = call.scene:kind(source), call.scene:kind(target)
  if kind == "directory" then
    if how.recursive and there ~= "file" then
      call:add(effect, target, { tree = true, source = source })
    end
  elseif not kind and how.recursive and there ~= "file" then
    call:add(effect, target, { tree = true, source = source }) -- what is yet to be made may be a folder
  elseif there ~= "directory" then
    call:add(effect, target, { unfollowed = how.unfollowed })
  end
end

---@param word string
---@param how Transfer
---@return string name that it gets inside the destination
local function name_inside(word, how)
  word = filepath.with_slashes(word)
  if how.contents and word:sub(-1) == "/" then
    return "."
  end
  local name = "."
  for each in filepath.names(word) do
    name = each
  end
  return name == ".." and "." or name
end

---@param call ShellCall
---@param sources Argument[]
---@param destination Argument
---@param how Transfer
function transfer.run(call, sources, destination, how)
  local scene, place = call.scene, call:path(destination)
  local into = how.into
  if place and into == nil then
    into = scene:kind(place) == "directory"
    if not into and scene:fate_of_content(filepath.parent(place)) == "copy" then
      call:unknown() -- it may be a folder
    end
    local must_be_folder = #sources > 1 and sources[1] and sources[2]
    if
      must_be_folder
      or (destination --[[@as string]]):sub(-1) == "/" and call:kind(sources[1]) ~= "directory"
    then
      into = true
    end
  end
  local folder = place and (into and place or filepath.parent(place))
  if folder and (scene:is_missing(folder) or scene:kind(folder) == "file") then
    return
  end
  for _, word in ipairs(sources) do
    local source = call:path(word)
    if Call.is_device(word) and not into then
      call:add(how.keep and "touch" or "overwrite", destination)
    elseif not (source and place) then
      call:unknown()
      if source and how.move then
        call:add("move", source, { tree = true, unfollowed = true })
      elseif place and not into and not how.keep then
        call:add("overwrite", destination, { unfollowed = how.move or how.unfollowed })
      end
    elseif not scene:is_missing(source) then
      local name = into and name_inside(word --[[@as string]], how) or "."
      local target = name == "." and place or filepath.join(place, name)
      if filepath.within(target, source) then
        call:unknown() -- into itself: programs differ in how far they get
      elseif how.move then
        move(call, source, target, how)
      else
        copy(call, source, target, how)
      end
    end
  end
end

return transfer
