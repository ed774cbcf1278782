# shellcheck shell=sh disable=SC2086
# Two fibers start on one thread, then finish at the same time on two others.
set -eu
src=$(dirname "$0")
$CC $CFLAGS "$src/main.c" -o prog
./prog
