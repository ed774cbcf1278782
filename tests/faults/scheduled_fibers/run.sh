# shellcheck shell=sh disable=SC2086
# Tasks start on one thread and go on in two others, which have run no counted code. The scheduler is a
# plain library, and the tasks reach it only through a pointer.
set -eu
src=$(dirname "$0")
$CC -O2 -fPIC -shared "$src/scheduler.c" -o scheduler.so
$CC $CFLAGS "$src/main.c" ./scheduler.so -o prog
./prog
