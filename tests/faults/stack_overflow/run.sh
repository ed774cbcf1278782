# shellcheck shell=sh disable=SC2086
# A handler on its own stack jumps out of a runaway recursion.
set -eu
src=$(dirname "$0")
$CC $CFLAGS "$src/main.c" -o prog
./prog
