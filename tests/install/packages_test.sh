#!/usr/bin/env bash
# usage: packages_test.sh BUILD
# Each kind of package, made from this build: read-only, at a path with spaces, and run by a user.
set -euo pipefail
build=$(realpath -- "$1")
# shellcheck source=tests/install/common.sh
source "$(dirname -- "$(realpath -- "$0")")/common.sh"
# shellcheck source=scripts/needs.sh
source "$checkout/scripts/needs.sh"

CUDACXX=$(realpath -- "$(find_nvcc)")
export CUDACXX XDG_CACHE_HOME="$work/my labs/cache" XDG_STATE_HOME="$work/my labs/state"
unset CUDA_LABS_COURSE
as_user "$CUDACXX" --version >/dev/null || { echo "only root can run this toolkit" && exit 77; }
mkdir -m 777 "my labs"
cd "my labs"

use() {
    prefix=$work/$1
    chmod -R a+rX,a-w "$prefix"
}

grader() {
    as_user "$prefix/bin/grader" "$@"
}

step "no library is taken from the current folder"
echo spoilt >libjansson.so.4
expect 0 "$build/bin/grader" --version

step "cmake --install"
expect 0 cmake --install "$build" --prefix "$work/first place"
mv "$work/first place" "$work/our tools"
use "our tools"
expect 0 grader demo
check_demo_grades demo-results
expect 0 grader init workspace
expect 0 grader new-lab 20-own --out course
expect 0 as_user test -w workspace/01-memory-transfer.cu -a -w course/labs/20-own/check.c
expect 0 grader explain shared-race
expect 0 grader gradescope --lab 2 --out autograder.zip
expect 0 cmake -E tar tf autograder.zip
said cuda-labs/scripts/toolkit.lock
expect 0 as_user "$prefix/bin/cuda-labs-toolkit" --help
[[ -s $prefix/share/man/man1/grader.1 ]] || failed "there is no manual"

step "a toolkit that it has no kit for is refused"
chmod -R u+w "$prefix/lib"
rm -rf "$prefix"/lib/cuda-labs/cuda-*
mkdir -p "$work/other/bin"
printf '#!/bin/sh\necho "Cuda tools, V%d.0.0"\n' $(($(toolkit_major) == 13 ? 12 : 13)) >"$work/other/bin/nvcc"
chmod -R a+rx "$work/other"
CUDACXX=$work/other/bin/nvcc expect 3 grader check workspace/01-memory-transfer.cu
said "this grader was built for CUDA"

command -v dpkg-shlibdeps >/dev/null || { echo "dpkg-dev is not installed" && exit 77; }

step "the .deb"
expect 0 cpack --config "$build/CPackConfig.cmake" -B "$work/deb"
expect 0 dpkg-deb --field "$work"/deb/*.deb Depends
said libjansson
said bubblewrap
dpkg-deb --extract "$work"/deb/*.deb "$work/a deb"
use "a deb/usr"
expect 0 grader doctor

step "the tarball uses its own libraries, and its own bubblewrap if there is no other"
expect 0 "$checkout/packaging/tarball" "$build" "$work"
mkdir "$work/a tarball"
tar -xf "$work"/cuda-labs-*.tar.gz -C "$work/a tarball" --strip-components 1
use "a tarball"
expect 0 ldd "$prefix/bin/grader"
! grep ' => ' "$work/said" | grep -vE '/bundled/|lib(c|m|gcc_s|stdc\+\+)\.so' || failed "it needs those"
for file in "$prefix"/lib/cuda-labs/bundled/{bwrap,lib*}; do
    grep -q "^${file##*/}: " "${file%/*}/licences/SOURCES" || failed "${file##*/} has no source named"
done
mkdir "$work/path"
ln -s /usr/bin/addr2line "$work/path"
expect 0 as_user env "PATH=$work/path" "$prefix/bin/grader" doctor
! as_user bwrap --unshare-all --dev-bind / / true || said "bubblewrap, with nvcc"
