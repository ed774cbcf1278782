# shellcheck shell=sh disable=SC2086
# Like migrating_fibers, but the stacks are switched by a function that the compiler does not know.
set -eu
src=$(dirname "$0")
cat >switch.c <<'END'
#undef swapcontext
int swapcontext(void *, void *);
int own_switch(void *from, void *to) { return swapcontext(from, to); }
END
$CC $CFLAGS -fedgewise-fibers -Dswapcontext=own_switch "$src/main.c" switch.c -o prog
./prog
