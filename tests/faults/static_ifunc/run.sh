# shellcheck shell=sh disable=SC2086
# In a static link a resolver, and what it calls, runs before thread-local storage exists.
set -eu
src=$(dirname "$0")
$CC $CFLAGS -static "$src/main.c" -o prog
./prog
