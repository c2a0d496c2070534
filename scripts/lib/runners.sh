# shellcheck shell=bash
# One run_<suite> function for each suite of scripts/test, and the count of their results.
# A runner takes test files, uses the build in $tree, and leaves a TAP line a test in $results.
# shellcheck source=scripts/lib/cmake.sh
source "$(dirname "${BASH_SOURCE[0]}")/cmake.sh"

readonly FUZZ_RUNS=${FUZZ_RUNS:-20000} FUZZ_SEED=${FUZZ_SEED:-1}
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-halt_on_error=1:print_stacktrace=1}

declare tree name_pattern
# A command that the runners put before each program that they test with.
launcher=()
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
results=$scratch/results
summary=()
total_passed=0
total_failed=0
total_left_out=0

# tally TITLE RUNNER FILE…: a runner that breaks, skips or finds no test has failed too. Only the
# tests of tests/engine/left-out.txt may be skipped.
tally() {
  local title=$1 started=$SECONDS status passed failed left_out
  shift
  printf '\n== %s\n' "$title"
  : >"$results"
  # Not `|| status=$?`, which would switch off errexit inside the runner.
  set +e
  (
    set -e
    (($# > 1)) || die "there are no test files"
    "$@"
  )
  status=$?
  set -e
  # TAP reports a skipped or unfinished test as `ok` with a directive. Here both count as failed.
  passed=$(grep -E '^ *ok\b' "$results" | grep -cvE '# (SKIP|TODO)') || true
  failed=$(grep -cE '^ *(not ok\b|ok\b.*# (SKIP|TODO))' "$results") || true
  left_out=$(grep -cE '^ *ok\b.*# SKIP left out: ' "$results") || true
  failed=$((failed - left_out))
  if ((failed == 0 && (status != 0 || passed + left_out == 0))); then failed=1; fi
  summary+=("$(printf '%-24s %5d ok %5d not ok %4d left out %5d s' \
    "$title" "$passed" "$failed" "$left_out" $((SECONDS - started)))")
  total_passed=$((total_passed + passed))
  total_failed=$((total_failed + failed))
  total_left_out=$((total_left_out + left_out))
}

report() {
  printf '\n'
  printf '%s\n' "${summary[@]}"
  if ((total_left_out > 0)); then
    printf '\n%d left out, for the reasons in tests/engine/left-out.txt\n' "$total_left_out"
  fi
  printf '\n%d passed, %d failed\n' "$total_passed" "$total_failed"
  ((total_failed == 0))
}

build_targets() {
  if [[ $system_name == Darwin ]]; then
    build_engine # which is all that a Mac's suites need
    return
  fi
  case $tree in
    build) configure_with_tests ;;
    build/sanitize) configure_sanitized ;;
    build/threads) configure_thread_sanitized ;;
    build/posix) configure_as_macos ;;
  esac
  compile "$tree" "$@"
}

# Runs a command that prints TAP, showing all but the tests that passed.
collect_tap() {
  "$@" 2>&1 | tee -a "$results" | { grep -vE '^(ok\b|# ok\b|1\.\.[0-9]+$|TAP version)' || true; }
}

run_core() {
  local names
  mapfile -t names < <(basename --suffix=.c "$@")
  # Make learns of a new test's target only while it builds one that it knows.
  build_targets core
  build_targets "${names[@]}"
  local status=0
  cd "$tree" || return
  CMOCKA_MESSAGE_OUTPUT=TAP "${launcher[@]}" ctest --output-on-failure --no-tests=error \
    --timeout 600 --tests-regex "^($(IFS='|' && echo "${names[*]}"))(_libuv)?\$" || status=$?
  cat Testing/Temporary/LastTest.log >>"$results"
  return $status
}

run_lua() {
  build_targets watchkeep-lua
  need_new_git
  collect_tap "${launcher[@]}" "$tree/watchkeep-lua" "$(command -v busted)" --output=TAP \
    ${name_pattern:+"--filter=$name_pattern"} "$@"
}

run_policies() {
  build_targets watchkeep
  collect_tap "${launcher[@]}" "$tree/watchkeep" policy test "$@"
}

run_node_tests() {
  "${launcher[@]}" node --import ./rig/left-out.js --test \
    --test-concurrency="${TEST_JOBS:-$(nproc)}" ${name_pattern:+"--test-name-pattern=$name_pattern"} \
    --test-reporter=spec --test-reporter-destination=stdout \
    --test-reporter=tap --test-reporter-destination="$results" "$@"
}

run_node() {
  build_targets watchkeep
  WATCHKEEP_BIN=${WATCHKEEP_BIN:-$root/$tree/watchkeep} run_node_tests "$@"
}

need_engine_test_tools() {
  need_packages strace tmux bubblewrap bindfs procps openssl ca-certificates
  need_new_git
  need_node
}

run_engine() {
  need_engine_test_tools
  if [[ $tree == build/posix ]]; then
    build_targets folding-fs
    export WATCHKEEP_EMULATOR=as-macos WATCHKEEP_BIN=$root/$tree/watchkeep
  fi
  run_node "$@"
}

run_host() {
  need_packages procps
  need_dsh
  run_node "$@"
}

run_clients() {
  need_packages procps
  need_dev_tools
  launcher+=(scripts/offline)
  run_node "$@"
}

run_browser() {
  need_browser
  run_host "$@"
}

run_install() {
  need_packages dpkg-dev file man-db
  build_engine
  run_host "$@"
}

run_release() {
  [[ -e dist/linux-x64/watchkeep ]] || die "first run: scripts/release linux-x64"
  need_debian bare-debian-13 trixie
  need_dsh
  need_own_node
  run_node_tests "$@"
}

# Older ThreadSanitizers cannot start in the widely randomised address space of newer kernels, so
# that is switched off where this is allowed. Some containers do not allow it.
need_thread_sanitizer() {
  need_compiler
  if setarch --addr-no-randomize true 2>/dev/null; then launcher=(setarch --addr-no-randomize); fi
  "${CC:-cc}" -fsanitize=thread -x c -o "$scratch/probe" - <<<'int main(void) { return 0; }' ||
    die "the compiler has no ThreadSanitizer: install its runtime (libtsan, or libclang-rt-dev)"
  for _ in {1..10}; do
    "${launcher[@]}" "$scratch/probe" ||
      die "ThreadSanitizer cannot start here: run 'sysctl vm.mmap_rnd_bits=28' as root, on the host"
  done
}

# without_races RUNNER FILE…: reports go to files, so one counts even if no test minds how its
# process ended.
without_races() {
  local reports
  need_thread_sanitizer
  reports=$(mktemp -d -p "$scratch")
  export TSAN_OPTIONS=log_path=$reports/report
  unset WATCHKEEP_BIN
  # A runner that fails ends this shell, and the reports are most wanted then.
  # shellcheck disable=SC2064
  trap "fail_for_reports '$reports'" EXIT
  "$@"
}

fail_for_reports() {
  local file
  for file in "$1"/report.*; do
    [[ -e $file ]] || continue
    cat "$file" >&2
    echo "not ok - ThreadSanitizer reported on process ${file##*.}" | tee -a "$results"
  done
}

run_fuzz() {
  local names name seeds
  mapfile -t names < <(basename --suffix=.c "$@")
  need_fuzzer
  CC=clang configure build/fuzz -DCMAKE_BUILD_TYPE=RelWithDebInfo -DWATCHKEEP_FUZZ=ON
  compile build/fuzz "${names[@]/#/fuzz-}"
  for name in "${names[@]}"; do
    seeds=tests/fuzz/corpus/$name
    mkdir "$scratch/$name"
    if "build/fuzz/fuzz-$name" -seed="$FUZZ_SEED" -runs="$FUZZ_RUNS" -artifact_prefix=build/fuzz/ \
      "$scratch/$name" "$seeds" >"$scratch/fuzz.log" 2>&1; then
      echo "ok - $name, $FUZZ_RUNS inputs from seed $FUZZ_SEED"
    else
      tail -n 60 "$scratch/fuzz.log" >&2
      echo "not ok - $name"
    fi | tee -a "$results"
  done
}
