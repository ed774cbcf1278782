# shellcheck shell=sh disable=SC2086
# A function that can be seen to return faults all the same.
set -eu
src=$(dirname "$0")
$CC $CFLAGS "$src/main.c" -o prog
status=0
./prog || status=$?
[ "$status" -eq 139 ]
