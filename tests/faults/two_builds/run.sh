# shellcheck shell=sh disable=SC2086
# Three builds of one file, all named prog, share a profile directory.
set -eu
src=$(dirname "$0")
for extra in "" -O1 -DOTHER; do
    $CC $CFLAGS $extra "$src/main.c" -o prog
    ./prog
done
