# shellcheck shell=sh disable=SC2086
# A thread's first counted code is a signal handler that has 640 bytes of stack left.
set -eu
src=$(dirname "$0")
$CC $CFLAGS "$src/main.c" -o prog
./prog
