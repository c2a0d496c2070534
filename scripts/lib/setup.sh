# shellcheck shell=bash
# Finds or installs what the scripts need. Each need_* function is quick when all is there.
# Debian's or Homebrew's packages go to the system; the rest to one cache that all checkouts share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
tools=${WATCHKEEP_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/watchkeep-tools}
system_name=$(uname -s)

readonly NODE_MAJOR=24
readonly PNPM_VERSION=11.29.1
readonly NEW_GIT_VERSION=2.55
readonly COMPILER_PACKAGES=(gcc libc6-dev make cmake pkg-config git liblua5.4-dev lua-cjson-dev
  lua-luv-dev libuv1-dev libgit2-dev libsqlite3-dev libedit-dev libzip-dev libzstd-dev libisal-dev
  libmd-dev libpcre2-dev libyaml-dev zlib1g-dev libcurl4-openssl-dev)
# DSH confines its agents' shell commands with bubblewrap.
readonly DSH_PACKAGES=(git bubblewrap)
readonly NPM_PACKAGES=(npm ca-certificates)

say() { printf '%s\n' "$*" >&2; }

die() {
  say "${0##*/}: $*"
  exit 1
}

have() { command -v "$1" >/dev/null; }

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

bad_usage() {
  say "${0##*/}: $*"
  usage >&2
  exit 2
}

# A Mac is still in bash 3.2 down to here.
if [[ $system_name == Darwin ]]; then
  if [[ ${1:-} == -h || ${1:-} == --help ]]; then usage && exit; fi
  # shellcheck source=scripts/lib/homebrew.sh
  source "$root/scripts/lib/homebrew.sh"
  enter_homebrew ${1+"$@"}
fi

# need_linux WHAT
need_linux() { [[ $system_name == Linux ]] || die "only Linux can run $1"; }

# Takes Debian's names, on any system.
need_packages() {
  if [[ $system_name == Darwin ]]; then
    need_formulae_for "$@"
    return
  fi
  if ! have dpkg-query; then
    say "This is not Debian or Ubuntu, so see to the equivalents of these yourself: $*"
    return
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f='<${db:Status-Status} ${Package}>' "$@" 2>/dev/null) || true
  for package; do
    [[ $installed == *"<installed $package>"* || " ${missing[*]} " == *" $package "* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  [[ -z ${WATCHKEEP_NO_APT:-} ]] || die "first run: sudo apt-get install ${missing[*]}"
  if ((EUID != 0)); then
    have sudo || die "ask an administrator to run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing with apt: ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  "${apt[@]}" update >&2 || say "Some package lists could not be updated; trying with the rest."
  "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null ||
    die "could not install ${missing[*]}"
}

# install_once NAME DESCRIPTION COMMAND…: runs COMMAND in the new folder $tools/NAME.
# A lock keeps two checkouts apart, and an install that was cut short starts again.
install_once() {
  local folder=$tools/$1 description=$2
  shift 2
  [[ -e $folder.ready && -d $folder ]] && return
  mkdir -p "$tools"
  (
    flock 9
    [[ -e $folder.ready && -d $folder ]] && exit
    say "Installing $description in $folder"
    rm -rf "$folder" "$folder.ready"
    mkdir "$folder"
    cd "$folder" || exit
    "$@" >&2 || die "could not install $description"
    touch "$folder.ready"
  ) 9>"$folder.lock" || exit
}

from_conda_forge() {
  micromamba create --yes --quiet --prefix "$PWD/env" --override-channels --channel conda-forge "$1"
}

from_npm() { npm install --prefix "$PWD" --no-audit --no-fund --loglevel=error "$1"; }

# DSH runs on Node 22.19 and later 22s, and on 24 or newer.
node_is_usable() {
  have node && [[ $(node --version) =~ ^v([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] >= 24 || (BASH_REMATCH[1] == 22 && BASH_REMATCH[2] >= 19)))
}

# Node from conda-forge brings its own.
lacks_npm() { ! have npm && { node_is_usable || ! have micromamba; }; }

# A Node in $tools, which depends on none of this system's packages.
need_own_node() {
  if have micromamba; then
    install_once "node-$NODE_MAJOR" "Node $NODE_MAJOR from conda-forge" \
      from_conda_forge "nodejs=$NODE_MAJOR"
    PATH=$tools/node-$NODE_MAJOR/env/bin:$PATH
  else
    install_once "npm-node-$NODE_MAJOR" "Node $NODE_MAJOR from npm" from_npm "node@$NODE_MAJOR"
    PATH=$tools/npm-node-$NODE_MAJOR/node_modules/.bin:$PATH
  fi
}

need_node() {
  if lacks_npm; then need_packages "${NPM_PACKAGES[@]}"; fi
  node_is_usable || need_own_node
}

need_pnpm() {
  need_node
  install_once "pnpm-$PNPM_VERSION" "pnpm $PNPM_VERSION from npm" from_npm "pnpm@$PNPM_VERSION"
  PATH=$tools/pnpm-$PNPM_VERSION/node_modules/.bin:$PATH
  export pnpm_config_update_notifier=false
}

from_lockfile() {
  cp "$1"/* . && pnpm install --frozen-lockfile --reporter=append-only </dev/null
}

# need_pinned SET DESCRIPTION: installs scripts/pins/SET and links it into ./node_modules, where
# imports and editors find it. It takes pnpm, because npm never finishes resolving DSH.
need_pinned() {
  local pins=$root/scripts/pins/$1 name modules package link
  name=$1-$(cat "$pins"/* | sha256sum | cut -c1-12)
  modules=$tools/$name/node_modules
  need_pnpm
  install_once "$name" "$2" from_lockfile "$pins"
  for package in "$modules"/[^@]* "$modules"/@*/*; do
    link=$root/node_modules/${package#"$modules"/}
    [[ ! -e $package || $link -ef $package ]] && continue
    mkdir -p "${link%/*}"
    rm -rf "$link"
    ln -s "$package" "$link"
  done
  PATH=$modules/.bin:$PATH
}

need_compiler() { need_packages "${COMPILER_PACKAGES[@]}"; }

need_dsh() {
  need_packages "${DSH_PACKAGES[@]}"
  need_pinned dsh "DeepSeek Harness"
}

need_clients() {
  need_linux "the rig for Claude Code and Codex"
  need_packages util-linux iproute2
  # The rig starts them by their paths, so they stay off PATH.
  PATH=$PATH need_pinned clients "Claude Code and Codex"
}

# All in one go, so that someone without sudo has to ask an administrator only once.
need_packages_to_start() {
  local packages=("${COMPILER_PACKAGES[@]}" "${DSH_PACKAGES[@]}")
  if lacks_npm; then packages+=("${NPM_PACKAGES[@]}"); fi
  need_packages "${packages[@]}"
}

need_dev_tools() { need_pinned dev "the JavaScript development tools"; }

need_unit_test_tools() {
  need_linux "the unit tests and the checks that are built with them"
  need_packages libcmocka-dev lua5.4 lua-busted
}

# Apt gets lists of its own, so the system's sources and packages stay as they are.
git_from_debian_testing() {
  local keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  local apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD/lists" -o APT::Sandbox::User="$(id -un)")
  need_packages gcc libc6-dev make zlib1g-dev xz-utils debian-archive-keyring
  mkdir -p lists/partial source
  echo "deb-src [signed-by=$keyring] http://deb.debian.org/debian testing main" >sources.list
  "${apt[@]}" update &&
    "${apt[@]}" source --download-only git >/dev/null &&
    tar --extract --file git_*.orig.tar.xz --directory source --strip-components 1 &&
    make --silent --directory source --jobs "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" install \
      prefix="$PWD/env" CFLAGS=-w NO_{CURL,EXPAT,GETTEXT,OPENSSL,PERL,RUST,TCLTK}=1 &&
    rm -r lists source git_*
}

# Prints the path of a git that makes reftable repositories and relative worktrees.
find_new_git() {
  if [[ $(git --version) =~ ([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] > 2 || BASH_REMATCH[2] >= 48)); then
    command -v git
  elif have micromamba; then
    install_once "git-$NEW_GIT_VERSION" "git $NEW_GIT_VERSION from conda-forge" \
      from_conda_forge "git=$NEW_GIT_VERSION"
    echo "$tools/git-$NEW_GIT_VERSION/env/bin/git"
  elif have apt-get; then
    install_once debian-git "git from the source in Debian testing" git_from_debian_testing
    echo "$tools/debian-git/env/bin/git"
  else
    return 1
  fi
}

# Without one, only the tests that need it fail.
need_new_git() {
  WATCHKEEP_NEW_GIT=${WATCHKEEP_NEW_GIT:-$(find_new_git)} ||
    say "Some tests need git 2.48 or later: set WATCHKEEP_NEW_GIT to one, or install micromamba."
  export WATCHKEEP_NEW_GIT
}

# With no Debian mirror among apt's sources, debootstrap uses its own default.
from_debootstrap() {
  local mirror
  # shellcheck disable=SC2016 # apt fills this in
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  unshare --mount debootstrap --variant=minbase "$1" . ${mirror:+"$mirror"}
}

# need_debian NAME CODENAME: the smallest Debian, in $tools/NAME, for a chroot.
need_debian() {
  need_linux "a Debian chroot"
  ((EUID == 0)) || die "a chroot needs root: run it with sudo"
  need_packages debootstrap debian-archive-keyring
  install_once "$1" "Debian $2" from_debootstrap "$2"
}

need_fuzzer() { need_packages clang libclang-rt-dev; }

need_browser() {
  need_dev_tools
  [[ -n ${CHROMIUM_BIN:-} ]] || have chromium || have chromium-browser || have google-chrome && return
  if grep -qs '^ID=ubuntu' /etc/os-release; then
    need_packages chromium-browser
  else
    need_packages chromium
  fi
}

# need_unpackaged PROGRAM: one that Debian lacks. Homebrew and conda-forge have it by that name.
need_unpackaged() {
  have "$1" && return
  if [[ $system_name == Darwin ]]; then
    need_formulae "$1"
    return
  fi
  have micromamba || die "$1 is missing: put it on PATH, or install micromamba to have it fetched"
  install_once "$1" "$1 from conda-forge" from_conda_forge "$1"
  PATH=$PATH:$tools/$1/env/bin
}
