# shellcheck shell=sh disable=SC2086
# A second thread forks while others count, and each child starts a thread.
set -eu
src=$(dirname "$0")
$CC $CFLAGS "$src/main.c" -o prog
./prog
