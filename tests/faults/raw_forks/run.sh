# shellcheck shell=sh disable=SC2086
# Children made without pthread_atfork race with their parent in one function.
set -eu
src=$(dirname "$0")
$CC $CFLAGS "$src/main.c" -o prog
./prog
