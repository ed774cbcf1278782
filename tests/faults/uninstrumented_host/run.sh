# shellcheck shell=sh disable=SC2086
# A plain program reloads a plugin under a live thread 200 times, then loads 500 at once.
set -eu
src=$(dirname "$0")
$CC "$src/host.c" -o host
$CC $CFLAGS -fPIC -shared "$src/plugin.c" -o plugin0.so
./host 200 1
[ "$(find edgewise-profiles -type f | wc -l)" -le 5 ]
for i in $(seq 499); do cp plugin0.so "plugin$i.so"; done
./host 500 500
