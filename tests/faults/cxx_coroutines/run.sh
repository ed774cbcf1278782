# shellcheck shell=sh disable=SC2086
# Coroutines resume on two threads at once; a third is destroyed while suspended.
set -eu
src=$(dirname "$0")
$CXX $CFLAGS -std=c++20 "$src/main.cpp" -o prog
./prog
