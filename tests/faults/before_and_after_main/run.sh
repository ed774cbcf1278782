# shellcheck shell=sh disable=SC2086
# An ifunc resolver, a naked function, .preinit_array, and a library's destructor calling back.
set -eu
src=$(dirname "$0")
$CC $CFLAGS -fPIC -shared "$src/library.c" -o library.so
$CC $CFLAGS "$src/main.c" ./library.so -o prog
EDGEWISE_PROFILE_DIR=early ./prog
[ ! -e edgewise-profiles ]
