# shellcheck shell=sh disable=SC2086
# Threads that the OpenMP library starts.
set -eu
src=$(dirname "$0")
$CC $CFLAGS -fopenmp "$src/main.c" -o prog
./prog >/dev/null
