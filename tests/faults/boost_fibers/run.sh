# shellcheck shell=sh disable=SC2086
# Boost.Fiber's threads share their work, so a fiber may change thread at each yield, also in a callee
# that then throws.
set -eu
src=$(dirname "$0")
$CXX $CFLAGS "$src/main.cpp" -lboost_fiber -lboost_context -o prog
./prog
