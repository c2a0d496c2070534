#compdef watchkeep
# The program itself lists what may follow, so this cannot fall behind its commands.
local -a choices=(${(f)"$(${~words[1]} complete -- "${(@)words[2,CURRENT]}")"})
choices=(${choices/$'\t'/:})
_describe 'command or option' choices || _files
