#!/usr/bin/env bash
# Gradescope runs this once, as root, to make its image: it installs nvcc and builds the grader.
set -euo pipefail
source=$(dirname -- "$(realpath -- "$0")")

if ! command -v nvcc >/dev/null && [[ ! -x /usr/local/cuda/bin/nvcc ]]; then
    case $(<"$source/toolkit") in
    12) release=12-9 ;;
    *) release=13-0 ;;
    esac
    # shellcheck source=/dev/null
    system=$(. /etc/os-release && echo "$ID${VERSION_ID//./}")
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y --no-install-recommends ca-certificates curl
    curl -fsSL -o /tmp/cuda-keyring.deb \
        "https://developer.download.nvidia.com/compute/cuda/repos/$system/x86_64/cuda-keyring_1.1-1_all.deb"
    dpkg -i /tmp/cuda-keyring.deb
    apt-get update
    apt-get install -y --no-install-recommends "cuda-nvcc-$release" "cuda-cudart-dev-$release"
    ln -sfn "/usr/local/cuda-${release/-/.}" /usr/local/cuda
fi

bash "$source/cuda-labs/run" --version
