# shellcheck shell=bash
# macOS, where Homebrew stands in for apt. Apple's bash is 3.2, so this file must suit that.

# The scripts are written for bash 5 and GNU's tools.
readonly SCRIPT_FORMULAE=(bash coreutils findutils gnu-sed gnu-tar flock)

# Prints the formula for a Debian package. There is none for what Apple's tools provide, for what
# only Linux has, or for the libraries, which a Mac builds from the pinned sources.
formula_for() {
  case $1 in
    cmake | clang-format | nasm | ripgrep | shellcheck | tmux | watchman | zstd) echo "$1" ;;
    pkg-config) echo pkgconf ;;
    xz-utils) echo xz ;;
    lua-check) echo luacheck ;;
    npm) echo node ;;
  esac
}

need_formulae() {
  local formula missing=()
  for formula; do
    [[ -d $homebrew/opt/$formula ]] || missing+=("$formula")
  done
  ((${#missing[@]})) || return 0

  [[ -z ${WATCHKEEP_NO_APT:-} ]] || die "first run: brew install ${missing[*]}"
  say "Installing with Homebrew: ${missing[*]}"
  brew install --quiet "${missing[@]}" >&2 </dev/null || die "could not install ${missing[*]}"
}

need_formulae_for() {
  local package formulae=()
  for package; do
    mapfile -t -O "${#formulae[@]}" formulae < <(formula_for "$package")
  done
  need_formulae "${formulae[@]}"
}

# Takes the script's arguments. Under another bash than Homebrew's, it starts the script again.
enter_homebrew() {
  local formula
  have brew || die "install Homebrew first, from https://brew.sh, and put brew on PATH"
  xcode-select --print-path >/dev/null 2>&1 || die "first run: xcode-select --install"
  homebrew=$(brew --prefix)
  need_formulae "${SCRIPT_FORMULAE[@]}"
  for formula in coreutils findutils gnu-sed gnu-tar; do
    PATH=$homebrew/opt/$formula/libexec/gnubin:$PATH
  done
  PATH=$homebrew/opt/bash/bin:$homebrew/opt/flock/bin:$PATH
  [[ $BASH -ef $homebrew/opt/bash/bin/bash ]] || exec "$homebrew/opt/bash/bin/bash" "$0" ${1+"$@"}
}
