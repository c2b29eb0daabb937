#!/usr/bin/env bash
# What ./run says when it cannot install: on a PATH with a few basic programs, as a user.
set -euo pipefail
# shellcheck source=tests/install/common.sh
source "$(dirname -- "$(realpath -- "$0")")/common.sh"

mkdir path course
mkdir -m 777 home
cp -r "$checkout"/{run,scripts} course
chmod -R a+rX,a-w course
for program in bash cut dirname env flock mkdir realpath sha256sum; do
    ln -s "$(command -v "$program")" path
done

pretend() {
    printf '#!/bin/sh\n%s\n' "$2" >"path/$1"
    chmod 755 "path/$1"
}

run() {
    as_user env -i "PATH=$work/path" "HOME=$work/home" "$@" course/run demo
}

pretend nvcc 'echo "release 11.8, V11.8.89"'

step "another distribution"
expect 3 run
said "There is no nvcc of CUDA 12 or 13"
said "the library jansson, with its headers"
said "the program curl"
did_not_say apt-get

step "Debian, with no sudo"
pretend apt-get "echo \"\$http_proxy \$*\" >>'$work/home/apt'; exit 100"
expect 3 run
said "apt-get update && apt-get install gcc g++ "
said " unzip"
[[ ! -e home/apt ]] || failed "it ran apt-get"

step "with sudo, which drops the environment; and a toolkit, so nothing to fetch"
pretend sudo "exec env -i PATH='$work/path' \"\$@\""
pretend nvcc 'echo "release 12.4, V12.4.131"'
expect 3 run http_proxy=proxy
said "as root, run"
did_not_say curl
grep -q '^proxy .* install .*libjansson-dev' home/apt || failed "apt-get was not asked, or had no proxy"

step "a CUDACXX that will not do is not overruled"
expect 3 run CUDACXX=/absent/nvcc
said "/absent/nvcc is not the nvcc of CUDA 12 or 13"
