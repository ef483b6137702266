#!/usr/bin/env bash
# unpack-packages.sh FOLDER PATTERN...
# For each pattern, unpacks into FOLDER the apt package with the highest name that matches it.
# Installs nothing, and needs no root.
set -euo pipefail

mkdir -p "$1"/apt/{lists/partial,cache,downloads}
folder=$(cd "$1" && pwd)
patterns=("${@:2}")
cd "$folder/apt/downloads"

# The arguments are options for apt.
download() {
    local pattern name
    rm -f ./*.deb
    for pattern in "${patterns[@]}"; do
        name=$(apt-cache "$@" search --names-only "^$pattern\$" | cut -d' ' -f1 | sort -V | tail -n 1)
        [[ -n $name ]] && apt-get "$@" -qq download "$name" || return 1
    done
}

# The machine's package lists are empty on a fresh one and may be stale on any, so fall back on lists of our own.
own_lists=(-o "Dir::State::Lists=$folder/apt/lists" -o "Dir::Cache=$folder/apt/cache" -o "APT::Sandbox::User=$(id -un)")
if ! download 2>/dev/null && ! download "${own_lists[@]}" 2>/dev/null; then
    apt-get "${own_lists[@]}" -qq update || true # One unreachable source is no reason to give up.
    download "${own_lists[@]}"
fi

for package in ./*.deb; do
    dpkg-deb --extract "$package" "$folder"
done
rm ./*.deb
