# shellcheck shell=bash
# Installs what is missing, and builds. Sourced by run, run-tests and .ci/run.
# It talks on stderr only, never reads stdin, and fails with the status for "no verdict".

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
build=$root/build/release

# Each need is KIND:NAME:DEBIAN_PACKAGE.
build_needs=(
    program:cc:gcc program:g++:g++ program:addr2line:binutils program:cmake:cmake
    program:ninja:ninja-build program:pkg-config:pkg-config program:bwrap:bubblewrap
    library:jansson:libjansson-dev library:yaml-0.1:libyaml-dev library:libseccomp:libseccomp-dev
    library:nettle:nettle-dev header:csv.h:libcsv-dev library:libarchive:libarchive-dev
    header:unicase.h:libunistring-dev file:/usr/share/zoneinfo/Europe/Paris:tzdata
    library:md4c:libmd4c-dev library:md4c-html:libmd4c-html0-dev
)

fail() {
    echo "error: $*" >&2
    exit 3
}

have() {
    case $1 in
    program) command -v "$2" ;;
    library) pkg-config --exists "$2" ;;
    file) test -e "$2" ;;
    header) cc -E -x c -include "$2" /dev/null ;;
    esac >/dev/null 2>&1
}

install_missing() {
    local need kind name package missing=() sudo=()
    for need in "$@"; do
        IFS=: read -r kind name package <<<"$need"
        have "$kind" "$name" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    have program apt-get || fail "install what Debian calls ${missing[*]}, then run this again"
    local advice="as root, run: apt-get install ${missing[*]}"
    if ((EUID != 0)); then
        have program sudo || fail "$advice"
        sudo=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    local apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update >&2 || true # one unreachable source need not stop the install
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 || fail "$advice"
}

# Looks where the grader does.
toolkit_folder() {
    local nvcc=${CUDACXX:-}
    [[ -n $nvcc ]] || nvcc=$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)
    nvcc=$(command -v "$nvcc") ||
        fail "nvcc was not found; install CUDA Toolkit 12 or 13 (no GPU is needed) from" \
            "https://developer.nvidia.com/cuda-downloads and put nvcc on PATH or in CUDACXX"
    dirname -- "$(dirname -- "$(realpath -- "$nvcc")")"
}

# Runs a command, and shows what it said only if it fails.
quietly() {
    "$@" >"$root/build/setup.log" 2>&1 && return
    cat "$root/build/setup.log" >&2
    fail "the build failed"
}

cache_has() {
    grep -qsxF -- "$1" "$build/CMakeCache.txt"
}

configure() {
    local tests=$1 toolkit=$2
    # CMake refuses a build folder that was made for a checkout at another path.
    cache_has "CMAKE_HOME_DIRECTORY:INTERNAL=$root" || rm -rf -- "$build"
    if [[ ! -f $build/build.ninja ]] || { [[ $tests == ON ]] && ! cache_has CUDA_LABS_TESTS:BOOL=ON; }; then
        echo "Building in $build" >&2
        quietly cmake -S "$root" --preset release "-DCUDA_LABS_TESTS=$tests" "-DCUDAToolkit_ROOT=$toolkit"
    fi
}

# set_up grader|all [NEED...] builds that target. Two at once take turns.
set_up() (
    local target=$1 tests=OFF toolkit
    shift
    [[ $target == grader ]] || tests=ON
    toolkit=$(toolkit_folder) || exit
    mkdir -p -- "$root/build" 2>/dev/null || true
    [[ -w $root/build ]] || fail "cannot write in $root/build; use a copy of the checkout that is yours"
    exec </dev/null 9>"$root/build/setup.lock"
    flock 9
    install_missing "${build_needs[@]}" "$@"
    configure "$tests" "$toolkit"
    quietly cmake --build "$build" --target "$target"
)
