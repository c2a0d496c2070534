# shellcheck shell=bash
# Builds the pinned libraries of a target, once for all checkouts, and the engine on them.
# shellcheck source=scripts/lib/release/toolchains.sh
source "$(dirname "${BASH_SOURCE[0]}")/toolchains.sh"
# shellcheck source=scripts/lib/release/recipes.sh
source "$(dirname "${BASH_SOURCE[0]}")/recipes.sh"

# build_library PACKAGE NEEDED: into the working folder.
build_library() {
  prefix=$PWD needed=$2
  mkdir include lib source
  cd source || return
  unpack "$1"
  keep_licence "$1" "$prefix"
  "recipe_$1"
  cd ..
  rm -rf source share
}

# Prints the prefix of a library.
need_library() {
  local package=$1 other name prefixes=
  for other in $(needs_of "$package"); do
    prefixes+="${prefixes:+ }$(need_library "$other")" || return
  done
  name=release/$target/$package-$(key "$toolchain" "$prefixes" "$(pins_of "$package")" \
    "$(declare -f "recipe_$package" "${RECIPE_HELPERS[@]}" build_library unpack keep_licence)")
  build_once "$name" "$package for $target" build_library "$package" "$prefixes"
  echo "$tools/$name"
}

build_precompiler() {
  unpack lua5.4
  prepare_lua
  cc -O1 -w -DLUA_COMPAT_5_3 -Isrc -o precompile "$root/cmake/precompile.c" src/*.c -lm
}

# Prints the path of a program that makes, on this machine, bytecode for the pinned Lua.
need_precompiler() {
  local name
  name=release/precompile-$(key "$(pins_of lua5.4)" "$(cat "$root/cmake/precompile.c")" \
    "$(declare -f build_precompiler prepare_lua)")
  build_once "$name" "Lua's compiler" build_precompiler
  echo "$tools/$name/precompile"
}

# Sets `prefixes`, and `pinned_options`: what makes CMake build the engine for TARGET on them.
need_pinned_libraries() {
  local package precompiler
  [[ $tools != *[[:space:]]* ]] ||
    die "some libraries cannot be built in $tools: set WATCHKEEP_TOOLS to a folder without spaces"
  need_packages "${UNPACKING_PACKAGES[@]}" gcc libc6-dev make tcl nasm ncurses-bin
  use_toolchain "$1"
  prefixes=()
  for package in $(libraries_of "$1"); do prefixes+=("$(need_library "$package")"); done
  precompiler=$(need_precompiler)
  # shellcheck disable=SC2034 # for the caller
  pinned_options=(-DCMAKE_TOOLCHAIN_FILE="$toolchain/toolchain.cmake"
    -DWATCHKEEP_PRECOMPILE="$precompiler" -DWATCHKEEP_PINNED="$(IFS=';' && echo "${prefixes[*]}")")
}
