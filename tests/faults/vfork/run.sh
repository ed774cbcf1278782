# shellcheck shell=sh disable=SC2086
# The child borrows its parent's memory, and with it the slab.
set -eu
src=$(dirname "$0")
$CC $CFLAGS "$src/main.c" -o prog
./prog
