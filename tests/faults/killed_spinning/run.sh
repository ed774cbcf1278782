# shellcheck shell=sh disable=SC2086
# A timer kills the program in a loop without calls.
set -eu
src=$(dirname "$0")
$CC $CFLAGS "$src/main.c" -o prog
status=0
./prog || status=$?
[ "$status" -eq 154 ]
