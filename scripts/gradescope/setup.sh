#!/usr/bin/env bash
# Gradescope runs this once, as root, to make its image: it installs nvcc and builds the grader.
set -euo pipefail
source=$(dirname -- "$(realpath -- "$0")")

if ! command -v nvcc >/dev/null && [[ ! -x /usr/local/cuda/bin/nvcc ]]; then
    bash "$source/cuda-labs/scripts/toolkit" "$(<"$source/toolkit")" /usr/local/cuda
fi

bash "$source/cuda-labs/run" --version
