# shellcheck shell=bash
# The compiler of each target. `use_toolchain TARGET` installs it, and sets:
#
#   target, system, processor   such as linux-x64, Linux and x86_64
#   triple                      what `configure --host` calls the target
#   toolchain                   a folder with its cc, ar and ranlib, and toolchain.cmake
# shellcheck source=scripts/lib/release/sources.sh
source "$(dirname "${BASH_SOURCE[0]}")/sources.sh"

readonly OLDEST_MACOS=11.0
readonly ZIG_VERSION=0.15.2
declare target system processor triple toolchain
readonly CORES=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# A Mac builds only for Macs. Linux builds for all, and takes its compiler for Macs from conda-forge.
can_build() {
  case $(uname -s),$1 in
    Darwin,darwin-* | Linux,linux-* | Linux,win32-*) true ;;
    Linux,darwin-*) have micromamba ;;
    *) false ;;
  esac
}

# Names a build after all that goes into it, so that a change to any of that builds it anew.
key() { printf '%s\n' "$@" | digest | cut -c1-12; }

# As install_once, but the first command that fails ends it, and only then is its output shown.
build_once() {
  mkdir -p "$tools/${1%/*}"
  install_once "$1" "$2" in_strict_shell "${@:3}"
}

# Bash ignores errexit below a command whose status is tested. Only a new shell heeds it again.
in_strict_shell() {
  local state
  state=$(declare -f && declare -p root tools PINS DEBIAN SNAPSHOTS DOWNLOADS CORES OLDEST_MACOS \
    ZIG_VERSION target system processor triple toolchain)
  env -u CFLAGS -u CPPFLAGS -u LDFLAGS -u MAKEFLAGS "$BASH" -euo pipefail -c "$state; \"\$@\"" \
    "$0" "$@" >build.log 2>&1 && return
  tail -n 40 build.log
  return 1
}

# wrap NAME COMMAND…: build systems want each tool as one word.
wrap() {
  local name=$1
  shift
  printf '#!/bin/sh\nexec %s"$@"\n' "$(printf "'%s' " "$@")" >"$name"
  chmod +x "$name"
}

# The system's GCC, with musl in glibc's place.
make_linux_tools() {
  local gnu=$processor-linux-gnu prefix=$PWD
  mkdir source
  (
    cd source || exit
    unpack musl
    CROSS_COMPILE=$gnu- CFLAGS="-O2 -fPIE" ./configure --target="$triple" --prefix="$prefix" \
      --disable-shared --enable-wrapper=gcc
    make -j "$CORES" install
    keep_licence musl "$prefix"
  )
  rm -r source
  wrap cc "$gnu-gcc" -specs "$prefix/lib/musl-gcc.specs" -fPIE -static-pie -fstack-protector-strong
  wrap ar "$gnu-ar"
  wrap ranlib "$gnu-ranlib"
}

make_windows_tools() {
  wrap cc "$triple-gcc-posix" -static
  wrap ar "$triple-ar"
  wrap ranlib "$triple-ranlib"
  echo "set(CMAKE_RC_COMPILER $triple-windres)" >toolchain.cmake
  mkdir licences
  cp /usr/share/doc/mingw-w64-common/copyright licences/mingw-w64
}

# Homebrew's headers must not come before the pinned ones. Users often put them in CPATH, and so
# does xcrun, unless it is told an SDK.
make_apple_tools() {
  wrap cc env -u CPATH -u LIBRARY_PATH xcrun --sdk macosx clang \
    -arch "${processor/aarch64/arm64}" -mmacosx-version-min="$OLDEST_MACOS"
  wrap ar xcrun ar
  wrap ranlib xcrun ranlib
}

# Zig carries the open-source headers of Apple's C library, so it needs no SDK.
make_zig_tools() {
  local zig=(env ZIG_GLOBAL_CACHE_DIR="$PWD/cache" ZIG_LOCAL_CACHE_DIR="$PWD/cache"
    "$tools/zig-$ZIG_VERSION/env/bin/zig")
  wrap cc "${zig[@]}" cc -target "$processor-macos.$OLDEST_MACOS" -fno-sanitize=undefined -g0
  wrap ar "${zig[@]}" ar
  wrap ranlib "${zig[@]}" ranlib
  # CMake insists on one, but runs it only for shared libraries.
  echo "set(CMAKE_INSTALL_NAME_TOOL false)" >toolchain.cmake
}

make_toolchain() {
  "$1"
  cat >>toolchain.cmake <<END
set(CMAKE_SYSTEM_NAME $system)
set(CMAKE_SYSTEM_PROCESSOR $processor)
set(CMAKE_C_COMPILER [[$PWD/cc]])
set(CMAKE_AR [[$PWD/ar]] CACHE FILEPATH "")
set(CMAKE_RANLIB [[$PWD/ranlib]] CACHE FILEPATH "")
# Only what was built for the target may be found, never this machine's own libraries.
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(CMAKE_FIND_ROOT_PATH \${CMAKE_PREFIX_PATH})
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
END
}

# Sets `zig_prefix`.
need_zig() {
  have micromamba || die "the compiler for Macs comes from conda-forge: install micromamba"
  install_once "zig-$ZIG_VERSION" "Zig $ZIG_VERSION from conda-forge" \
    from_conda_forge "zig=$ZIG_VERSION"
  # shellcheck disable=SC2034 # for the linter of C
  zig_prefix=$tools/zig-$ZIG_VERSION/env
}

# Prints the folder of a package's unpacked source.
need_source() {
  local name
  name=release/source/$1-$(key "$(pins_of "$1")")
  need_packages "${UNPACKING_PACKAGES[@]}"
  build_once "$name" "the source of $1" unpack "$1"
  echo "$tools/$name"
}

need_gcc_for() {
  if [[ $1 == "$(uname -m)" ]]; then
    need_packages gcc
  else
    need_packages "gcc-${1//_/-}-linux-gnu"
  fi
}

use_toolchain() {
  local maker name
  target=$1
  processor=x86_64
  if [[ $target == *-arm64 ]]; then processor=aarch64; fi
  case $target in
    linux-*)
      system=Linux triple=$processor-linux-musl maker=make_linux_tools
      need_gcc_for "$processor"
      ;;
    win32-*)
      system=Windows triple=$processor-w64-mingw32 maker=make_windows_tools
      need_packages gcc-mingw-w64-x86-64-posix
      ;;
    darwin-*)
      system=Darwin triple=$processor-apple-darwin maker=make_apple_tools
      if [[ $(uname -s) != Darwin ]]; then maker=make_zig_tools && need_zig; fi
      ;;
  esac
  name=release/$target/toolchain-$(key "$(declare -f "$maker" make_toolchain wrap unpack)" \
    "$(pins_of musl)" "$OLDEST_MACOS $ZIG_VERSION")
  toolchain=$tools/$name
  build_once "$name" "the compiler for $target" make_toolchain "$maker"
}
