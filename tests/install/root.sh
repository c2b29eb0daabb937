# shellcheck shell=bash
# Bare Debian systems for the slow tests. They need root, debootstrap and the network, and take the
# mirror from DEBIAN_MIRROR. The caller's proxies, package indexes and own certificates carry over.
# shellcheck source=tests/install/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

if ((EUID != 0)) || ! command -v debootstrap git >/dev/null; then
    echo "This needs root, debootstrap and git." >&2
    exit 2
fi

# make_root FOLDER SUITE
make_root() {
    local components=main
    [[ $(realpath "/usr/share/debootstrap/scripts/$2") != */gutsy ]] || components+=,universe # Ubuntu's
    expect 0 debootstrap --variant=minbase --components="$components" "$2" "$1" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
    rm -f "$1"/var/cache/apt/archives/*.deb
    echo force-unsafe-io >"$1/etc/dpkg/dpkg.cfg.d/quick"
    [[ ! -d /usr/local/share/ca-certificates ]] || cp -r /usr/local/share/ca-certificates "$1/usr/local/share"
    cp /etc/hosts "$1/etc"
    inside "$1" root 'useradd --create-home --home-dir "/home/a student" student'
}

# inside FOLDER USER SCRIPT starts in the user's home. bubblewrap does not work in a mere chroot.
inside() {
    local name settings=(PATH=/usr/local/bin:/usr/bin:/usr/sbin LANG=C.UTF-8)
    for name in http_proxy https_proxy no_proxy PIP_INDEX_URL CONDA_CHANNEL_ALIAS CMAKE_BUILD_PARALLEL_LEVEL; do
        [[ -z ${!name:-} ]] || settings+=("$name=${!name}")
    done
    # shellcheck disable=SC2016
    unshare --mount --pid --fork --kill-child env -i "${settings[@]}" bash -ec '
        mount --bind "$1" "$1"; cd "$1"
        mount -t proc proc proc; mount --rbind /dev dev
        pivot_root . mnt; hash -r; umount --lazy /mnt
        export HOME=$(getent passwd "$2" | cut -d: -f6); cd
        setpriv --reuid="$2" --regid="$2" --clear-groups bash -ec "$3"' - "$@"
}

# What is committed, as a student would get it.
clone_into() {
    expect 0 git clone --quiet --depth 1 "file://$checkout" "$1"
}
