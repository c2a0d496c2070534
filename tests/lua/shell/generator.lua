-- Seeded command lines that are safe to run: no path in them can lead out of the folder that they
-- start in, as long as HOME is inside it too.
local FILES = {
  "a",
  "b",
  "c.txt",
  "d.txt",
  "new",
  "new.txt",
  "src/a",
  "src/x.js",
  "./b",
  "src/../a",
  "'two words'",
  [[two\ words]],
  '"c".txt',
  [[$'\x61']],
  "~/a",
  '"$HOME/b"',
  '"$PWD"/a',
  "missing/a",
  "alias",
  "link/../a",
}
local FOLDERS = { "src", "src/", "docs", "src/deep", "empty", "made", "link", "~", "missing" }
local MANY =
  { "*.txt", "src/*", "?", "[ab]", "{a,b}", "{c,new}.txt", "*/a", "'*.txt'", "*.none", "src/*/*" }
local SIMPLE = {
  "echo x > FILE",
  "echo x >> FILE",
  "printf y >|FILE",
  ": >FILE",
  "echo x &> FILE",
  "echo x 2>FILE >&2",
  "echo '> a' \\> b",
  "echo x | tee FILE FILE",
  "echo x | tee -a FILE",
  "cat FILE",
  "cat -n ANY",
  "nl < FILE",
  "head -n 3 FILE",
  "cat FILE | head -1",
  "cat FILE > FILE",
  "rm ANY",
  "rm -f ANY ANY",
  "rm -rf FOLDER",
  "rm -r ANY",
  "unlink FILE",
  "rmdir FOLDER",
  "cp FILE FILE",
  "cp ANY FOLDER",
  "cp -n FILE FILE",
  "cp -t FOLDER FILE",
  "cp -r FOLDER FOLDER",
  "cp -r src/. FOLDER",
  "mv FILE FILE",
  "mv ANY FOLDER",
  "mv -n FILE FILE",
  "mv FOLDER FOLDER",
  "install FILE FILE",
  "ln -sf nowhere FILE",
  "ln -s b new; echo x > FILE",
  "sed -i s/x/y/ ANY",
  "sed -i.bak -e 1d FILE",
  "sort -o FILE FILE",
  "truncate -s 0 FILE",
  "dd if=FILE of=FILE",
  "touch FILE",
  "mkdir -p FOLDER",
  "mkdir FOLDER",
  "cd FOLDER",
  "cd FOLDER",
  "pushd FOLDER",
  "[[ a > b ]]",
  "(( 2 > 1 ))",
  "find FOLDER -name 'a*' -type f -delete",
  'v=FILE; rm "$v"',
  "v='a b'; rm $v",
  'for f in ANY; do echo x > "$f"; done',
  "env A=1 timeout 60 rm FILE",
  "echo x # > a\n:",
  "cat > FILE <<'E'\nrm a $(rm b)\nE\n:",
  "cat <<-E\n\t$(rm FILE)\n\tE\n:",
  "true",
  "false",
}
local SURE = {
  "LINE; LINE",
  "LINE; LINE",
  "LINE\nLINE",
  "( LINE ); LINE",
  "{ LINE; }",
  'echo "$( LINE )"',
  "{ LINE; } | cat",
  "cd FOLDER && { LINE; }",
  "fNUMBER() { LINE; }; fNUMBER",
  "BASH",
}
local UNSURE = {
  "LINE && LINE",
  "LINE || LINE",
  "if LINE; then LINE; else LINE; fi",
  "set -e; LINE",
  "LINE || exit; LINE",
  "case a in b) LINE;; *) LINE;; esac",
  "while LINE; do LINE; break; done",
}

---@param seed integer
---@return string command, boolean sure every part of it is sure to be tried
return function(seed)
  math.randomseed(seed)
  local sure = true
  local function pick(list)
    return list[math.random(#list)]
  end
  local function line(depth)
    local forms = depth == 0 and SIMPLE or pick({ SIMPLE, SURE, SURE, SURE, SURE, UNSURE })
    sure = sure and forms ~= UNSURE
    return (
      pick(forms):gsub("%u%u%u+", function(slot)
        if slot == "LINE" then
          return line(depth - 1)
        elseif slot == "BASH" then
          return "bash -c '" .. line(depth - 1):gsub("'", [['\'']]) .. "'"
        elseif slot == "NUMBER" then
          return depth
        end
        local choices = ({ FILE = FILES, FOLDER = FOLDERS, ANY = pick({ FILES, MANY }) })[slot]
        return choices and pick(choices)
      end)
    )
  end
  return line(math.random(3)), sure
end
