# The program itself lists what may follow, so this cannot fall behind its commands.
function __watchkeep_choices
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l current (commandline --current-token --cut-at-cursor)
    $words[1] complete -- $words[2..] "$current"
end
complete --command watchkeep --condition 'count (__watchkeep_choices) >/dev/null' \
    --no-files --arguments '(__watchkeep_choices)'
