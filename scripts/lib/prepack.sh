#!/usr/bin/env bash
# Puts the engine at bin/watchkeep. `npm pack` runs this, and so does pnpm for a git URL.
set -euo pipefail
# shellcheck source=scripts/lib/cmake.sh
source "$(dirname "$0")/cmake.sh"

# Nobody expects a package manager's script to ask for a password.
WATCHKEEP_NO_APT=1
configure build/pack -DCMAKE_BUILD_TYPE=Release -DWATCHKEEP_STATIC=ON
compile build/pack watchkeep
install -D --strip "$root/build/pack/watchkeep" "$root/bin/watchkeep"

# The libraries that were linked in ask for their notices to travel with them.
for package in liblua5.4-dev lua-cjson-dev lua-luv-dev libuv1-dev libgit2-dev libmbedtls-dev \
  libhttp-parser-dev libssh2-1-dev libpcre2-dev libyaml-dev; do
  notice=/usr/share/doc/$package/copyright
  if [[ -f $notice ]]; then install -D -m 644 "$notice" "$root/bin/licenses/${package%-dev}"; fi
done
