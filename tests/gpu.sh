#!/bin/sh
# Tests and times CUDA. It needs only the two programs beside it and an NVIDIA driver: see `./dev gpu`.
set -eu
cd "$(dirname "$0")"

./motes_bench all gpu
./motes_tests --gtest_filter='*OnCudaGpu*'
if command -v compute-sanitizer >/dev/null; then
    for tool in memcheck racecheck synccheck; do
        compute-sanitizer --tool $tool --error-exitcode 1 ./motes_bench all gpu-checks
    done
else
    echo "compute-sanitizer was not run, as it is not on the PATH"
fi
