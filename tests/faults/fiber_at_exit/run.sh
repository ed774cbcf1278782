# shellcheck shell=sh disable=SC2086
# A fiber has moved to a worker, and runs in a counted library long after that library's destructor.
set -eu
src=$(dirname "$0")
echo 'int usleep(unsigned); __attribute__((destructor)) static void linger(void) { usleep(30000); }' >slow.c
$CC -fPIC -shared slow.c -o slow.so
$CC $CFLAGS -fPIC -shared "$src/task.c" ./slow.so -o task.so
$CC "$src/main.c" ./task.so -o prog
./prog
