# shellcheck shell=sh disable=SC2086
# Two asm gotos share a label.
set -eu
src=$(dirname "$0")
$CC $CFLAGS "$src/main.c" -o prog
./prog
