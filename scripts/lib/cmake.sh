# shellcheck shell=bash
# The build trees: build/ is optimised, and the checked variants sit inside it.
# shellcheck source=scripts/lib/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# Runs a command and shows its output only if it fails or warns.
quietly() {
  local output status=0
  output=$("$@" 2>&1) || status=$?
  [[ $status == 0 && $output != *[Ww]arning[:\ ]* ]] || say "$output"
  return $status
}

# configure TREE -DNAME=VALUE…: does nothing if the tree already has those values.
configure() {
  local tree=$root/$1 option
  shift
  need_compiler
  for option; do
    option=${option#-D}
    if [[ ! -e $tree/compile_commands.json ]] ||
      ! grep -qsx "${option%%=*}:[A-Z]*=${option#*=}" "$tree/CMakeCache.txt"; then
      quietly cmake -S "$root" -B "$tree" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
      return
    fi
  done
}

# compile TREE [TARGET…]
compile() {
  local tree=$1
  shift
  say "Building ${*:-everything} in $tree/"
  quietly cmake --build "$root/$tree" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    --target "${@:-all}"
}

# Homebrew has no lua-cjson or luv for Lua 5.4, so a Mac builds as a release does.
build_engine_on_macos() {
  local target
  target=darwin-$(uname -m | sed s/x86_64/x64/)
  "$root/scripts/release" "$target"
  # As a new file: macOS kills a program whose signed file was overwritten.
  install -D "$root/dist/$target/watchkeep" "$root/build/watchkeep"
}

build_engine() {
  if [[ $system_name == Darwin ]]; then
    build_engine_on_macos
    return
  fi
  configure build -DCMAKE_BUILD_TYPE=Release
  compile build watchkeep
}

configure_with_tests() {
  need_unit_test_tools
  configure build -DCMAKE_BUILD_TYPE=Release -DWATCHKEEP_TESTS=ON
}

# It also takes the portable code paths, which nothing else would test.
configure_sanitized() {
  need_unit_test_tools
  configure build/sanitize -DCMAKE_BUILD_TYPE=Debug -DWATCHKEEP_TESTS=ON -DWATCHKEEP_SANITIZE=ON \
    -DWATCHKEEP_PORTABLE=ON
}

configure_thread_sanitized() {
  need_unit_test_tools
  configure build/threads -DCMAKE_BUILD_TYPE=Debug -DWATCHKEEP_TESTS=ON \
    -DWATCHKEEP_SANITIZE_THREADS=ON
}

configure_as_macos() {
  need_unit_test_tools
  need_packages libutf8proc-dev libfuse3-dev fuse3
  configure build/posix -DCMAKE_BUILD_TYPE=Release -DWATCHKEEP_TESTS=ON -DWATCHKEEP_AS_MACOS=ON
}
