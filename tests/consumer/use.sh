#!/usr/bin/env bash
# use.sh WAY BUILD_FOLDER VERSION
# Gets ramify as a user would, then builds and runs a small program with it, outside the checkout.
set -euo pipefail

way=$1 build=$2 version=$3
source=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir project out
cp "$source"/tests/consumer/{CMakeLists.txt,main.cpp} project
# All ways give the same headers, so a whole search is compiled only twice: without CMake, and with it and Boost.
[[ $way == @(include|find_package) ]] || cp "$source"/tests/consumer/brief.cpp project/main.cpp

fail() {
    echo "$*" >&2
    exit 1
}

need() {
    command -v "$1" >/dev/null && return
    echo "SKIPPED: a test that needs $1"
    exit 77
}

compile() {
    "${CXX:-c++}" -std=c++20 -Wall -Wextra -Wconversion -Wshadow -Werror project/main.cpp -o out/consumer "$@"
}

# The arguments are options for CMake. The packages that only our own programs need are put out of reach.
configure() {
    cmake -S project -B out --no-warn-unused-cli -DCMAKE_DISABLE_FIND_PACKAGE_{doctest,CLI11,nlohmann_json,benchmark}=ON "$@"
}

configure_and_build() {
    configure "$@"
    cmake --build out
    [[ -z $(find out -name deps -o -name 'CPack*') ]] || fail "ramify unpacked or packed something for its parent"
}

# refused WORDS OPTION...
refused() {
    if configure "${@:2}" >said 2>&1; then fail "accepted: ${*:2}"; fi
    grep -q "$1" said || fail "refused for another reason: $(<said)"
}

has_every_header() {
    diff -r "$source/include" "$1/include" || fail "the headers in $1 are not those of the source"
}

install_and_move() {
    cmake --install "$build" --prefix "$work/first" >/dev/null
    mv first prefix
    has_every_header prefix
    ! grep -rF -e "$source/" -e "$build/" -e "$work/" prefix/share || fail "the installation names a path of this machine"
}

pack() {
    cpack --config "$build/CPackConfig.cmake" -G "$1" -B "$work/packed"
}

use_include() {
    cp -r "$source/include" .
    compile -Iinclude
}

use_add_subdirectory() {
    configure_and_build -DFOLDER="$source"
    cmake --install out --prefix "$work/prefix"
    [[ ! -e prefix ]] || fail "the parent's installation holds ramify's files"
}

use_fetch_content() {
    need git
    # A repository of the files as they are now, committed or not.
    git init --quiet --initial-branch=main repository
    cp -r "$source"/{CMakeLists.txt,LICENSE,bench,cmake,examples,include,tests} repository
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit --quiet -m ramify
    configure_and_build -DREPOSITORY="file://$work/repository" -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON
}

use_find_package() {
    local major minor
    IFS=. read -r major minor _ <<<"$version"
    install_and_move
    refused "requested version" -DCMAKE_PREFIX_PATH="$work/prefix" -DVERSION="$((major + 1)).0"
    refused "requested version" -DVERSION="$major.$((minor + 1))"
    refused "component typo" -DVERSION="$major.$minor" -DCOMPONENTS=typo
    configure_and_build -DCOMPONENTS= -DVERSION="$major.0" # A project that asks for an earlier release is served too.
}

use_pkg_config() {
    local flags
    need pkg-config
    install_and_move
    export PKG_CONFIG_LIBDIR=$work/prefix/share/pkgconfig
    pkg-config --print-errors --exact-version="$version" ramify
    read -ra flags <<<"$(pkg-config --cflags --libs ramify)"
    compile "${flags[@]}"
}

use_archive() {
    pack TGZ
    tar -xzf "packed/ramify-$version.tar.gz"
    has_every_header "ramify-$version"
    configure_and_build -DCMAKE_PREFIX_PATH="$work/ramify-$version" -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON
}

use_deb() {
    need dpkg-deb
    pack DEB
    local package=packed/libramify-dev_${version}_all.deb
    [[ $(dpkg-deb --field "$package" Recommends) == *libboost* ]] || fail "the package does not recommend Boost"
    [[ $(dpkg-deb --field "$package" Depends) != *@(boost|mpi)* ]] || fail "the package insists on what is optional"
    dpkg-deb --extract "$package" root
    has_every_header root/usr
    configure_and_build -DCMAKE_PREFIX_PATH="$work/root/usr" -DVERSION="$version"
}

"use_$way"
printed=$(out/consumer)
[[ $printed == "$version: 4 moves" ]] || fail "the program printed: $printed"
