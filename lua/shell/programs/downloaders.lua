-- Programs that save what they fetch. They are listed as programs too: a server may change files.
local options = require("shell.options")

---@type table<string, Program>
local downloaders = {}

function downloaders.curl(call)
  local parsed = options.parse(
    call.words,
    [[
      o|output= O|remote-name output-dir= elsewhere|J|remote-header-name|no-clobber C|continue-at=
      D|dump-header|c|cookie-jar= A|user-agent= b|cookie= d|data|data-raw|data-binary|data-urlencode|json=
      e|referer= E= F|form= H|header= K|config= m|max-time= r|range= T|upload-file= u|user= U= w|write-out=
      x|proxy= X|request= y= Y= z= connect-timeout= retry= retry-delay= proto= resolve= cacert=
    ]]
  )
  local given = parsed.given
  local files = given.o or {}
  if given.O then
    for _, address in ipairs(parsed.operands) do
      table.insert(
        files,
        not given.o and address and address:match("^%a+://[^?#]*/([^/?#]+)") or false
      )
    end
  end
  for _, file in ipairs(files) do
    if given.elsewhere or given["output-dir"] or (file and file:find("[#{[]")) then
      call:unknown()
    elseif file ~= "-" then
      call:add(given.C and "append" or "overwrite", file)
    end
  end
  for _, file in ipairs(given.D or {}) do
    if file ~= "-" then
      call:add("overwrite", file)
    end
  end
  call:run_unread()
end

function downloaders.wget(call)
  local parsed = options.parse(
    call.words,
    "O|output-document= o|output-file= a|append-output= c|continue n= e= i= P= t= T= U= w= header="
  )
  local given = parsed.given
  local keeps = given.c or options.value(parsed, "n") == "c"
  for _, output in ipairs({ { "O", keeps and "append" }, { "o" }, { "a", "append" } }) do
    local file = options.value(parsed, output[1])
    if file ~= nil and file ~= "-" then
      call:add(output[2] or "overwrite", file)
    end
  end
  call:run_unread()
end

return downloaders
