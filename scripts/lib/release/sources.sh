# shellcheck shell=bash
# Debian's source packages: downloaded once, checked against their pins, and unpacked with
# Debian's patches, which hold the security fixes.
# shellcheck source=scripts/lib/cmake.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cmake.sh"

readonly PINS=$root/scripts/pins/release/sources.txt
readonly DEBIAN=${WATCHKEEP_DEBIAN_MIRROR:-http://deb.debian.org}
readonly SNAPSHOTS=https://snapshot.debian.org/archive
readonly DOWNLOADS=$tools/release/downloads
# shellcheck disable=SC2034 # for the callers of unpack
readonly UNPACKING_PACKAGES=(cmake curl ca-certificates patch xz-utils)

pinned_packages() { awk '$1 != "#" && NF == 3 { print $1 }' "$PINS" | uniq; }

# Prints "PATH SHA256" for each of a package's files.
pins_of() { awk -v package="$1" '$1 == package { print $2, $3 }' "$PINS"; }

# Debian's version of a package, such as 1.9.0+ds-2+deb13u1.
version_of() { pins_of "$1" | sed -nE 's/.*_(.*)\.(debian\.tar|diff)\..*/\1/p'; }

digest() { cmake -E sha256sum "${1:-/dev/stdin}" | cut -c1-64; }

# A version leaves the mirrors once it has been superseded, but stays in Debian's snapshots.
download() {
  local path=$1 file=$2 day
  local curl=(curl --fail --silent --show-error --location --retry 3 --output "$file")
  day=$(awk '$1 == "pinned" { print $2 }' "$PINS")
  "${curl[@]}" "$DEBIAN/$path" || "${curl[@]}" "$SNAPSHOTS/${path%%/*}/${day}T235959Z/${path#*/}"
}

# fetch PATH SHA256: a cached file is checked as a new one is.
fetch() {
  local path=$1 sum=$2 file=$DOWNLOADS/${1##*/}
  if [[ -f $file && $(digest "$file") == "$sum" ]]; then return; fi
  mkdir -p "$DOWNLOADS"
  download "$path" "$file.$$" ||
    die "could not download ${path##*/}: check the network, or run scripts/pin-sources"
  if [[ $(digest "$file.$$") != "$sum" ]]; then
    rm "$file.$$"
    die "${path##*/} does not have the checksum in ${PINS#"$root"/}, so it was not used"
  fi
  mv "$file.$$" "$file"
}

apply_patch_series() {
  local name
  [[ -f debian/patches/series ]] || return 0
  while read -r name _ || [[ -n $name ]]; do
    if [[ -n $name && $name != \#* ]]; then patch -p1 -s -t -N -F0 <"debian/patches/$name"; fi
  done <debian/patches/series
}

# unpack PACKAGE: into the working folder, as dpkg-source would, which a Mac lacks.
unpack() {
  local path sum file changes
  while read -r path sum; do
    fetch "$path" "$sum"
    file=$DOWNLOADS/${path##*/}
    case $file in
      *.orig.tar.*) tar -xf "$file" --no-same-owner --strip-components 1 ;;
      *) changes=$file ;;
    esac
  done < <(pins_of "$1")
  case ${changes:-} in
    *.diff.gz) gzip -dc "$changes" | patch -p1 -s -t -N -F0 ;;
    *.debian.tar.*) tar -xf "$changes" --no-same-owner && apply_patch_series ;;
    *) die "$1 is not pinned: run scripts/pin-sources $1" ;;
  esac
}

# keep_licence PACKAGE PREFIX: from its unpacked source. Debian's copyright file names every
# holder, but only points to some licences' texts, so the package's own files come too.
keep_licence() {
  local file
  mkdir -p "$2/licences"
  {
    echo "Version $(version_of "$1"), from Debian's source package."
    for file in LICEN[CS]E* License COPYING COPYRIGHT debian/copyright; do
      if [[ -f $file ]]; then printf '\n--- %s ---\n\n' "$file" && cat "$file"; fi
    done
  } >"$2/licences/$1"
}
