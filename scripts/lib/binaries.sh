# shellcheck shell=bash
# What a release binary must be, whether or not it can run here. The results are TAP.

readonly MOST_BYTES=10000000
# Every Windows 10 has these in System32.
readonly WINDOWS_OWN='(advapi32|bcrypt|crypt32|dbghelp|iphlpapi|kernel32|msvcrt|ntdll|ole32|psapi|secur32|shell32|user32|userenv|ws2_32)\.dll'
readonly MACOS_OWN='/usr/lib/(dyld|libSystem\.B\.dylib)'

# The loader and the libraries that an ELF, PE or Mach-O file asks for.
libraries_of() {
  local objdump=objdump # Apple's is LLVM's
  if [[ $(uname -s) == Linux ]]; then
    need_packages llvm
    objdump=llvm-objdump
  fi
  "$objdump" --private-headers "$1" |
    awk '$1 == "INTERP" { print "a-loader" } $1 == "NEEDED" || $1 == "name" { print $2 } /DLL Name:/ { print $3 }'
}

# check_binary TARGET BINARY
check_binary() {
  local bytes libraries own=
  bytes=$(wc -c <"$2")
  if ((bytes >= MOST_BYTES)); then printf 'not '; fi
  echo "ok - $1 has $((bytes)) bytes, of fewer than $MOST_BYTES"

  case $1 in
    win32-*) own=$WINDOWS_OWN ;;
    darwin-*) own=$MACOS_OWN ;;
  esac
  libraries=$(libraries_of "$2") || return
  if grep -qvixE "$own" <<<"$libraries"; then printf 'not '; fi
  echo "ok - $1 needs only the system's own libraries: ${libraries//$'\n'/ }"
}
