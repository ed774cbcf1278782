# shellcheck shell=sh disable=SC2086
# Calls that the optimizer would merge, hoist or drop, within a file and across two.
set -eu
src=$(dirname "$0")
$CC $CFLAGS "$src/main.c" "$src/other.c" -o prog
./prog
