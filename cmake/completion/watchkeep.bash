# The program itself lists what may follow, so this cannot fall behind its commands.
_watchkeep() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" | cut -f 1)
}
complete -o default -F _watchkeep watchkeep
