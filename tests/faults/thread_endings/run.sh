# shellcheck shell=sh disable=SC2086
# C11 threads, late key destructors, cancellation, and a main thread that ends first.
set -eu
src=$(dirname "$0")
$CC $CFLAGS "$src/main.c" -o prog
./prog
