# shellcheck shell=sh disable=SC2086
# Code that is not counted forks without pthread_atfork, while another thread holds the loader's lock.
set -eu
src=$(dirname "$0")
cat >spawn.c <<'END'
int _Fork(void);
int spawn(void) { return _Fork(); }
END
$CC -c spawn.c
$CC $CFLAGS "$src/main.c" spawn.o -o prog
./prog
