"""Random programs are killed at random moments, and their coverage is compared with naive counters.

Every statement adds 1 to its own word of a shared file, and nothing else is on its line.
"""

import random
import struct
import subprocess
import time

import pytest
from conftest import needs_llvm

pytestmark = needs_llvm
FUNCTIONS, THREADS = 6, 2
PRELUDE = """#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>
static long *naive;
static _Thread_local unsigned state = 1;
#define HIT __atomic_fetch_add(&naive[__LINE__], 1, __ATOMIC_RELAXED)
#define CHANCE(n) (((state = state * 1103515245 + 12345) >> 16) % (n) == 0)
#define NEVER (state == 0 && naive[0])"""
ENDING = f"""static void *run(void *unused) {{ for (;;) f{FUNCTIONS - 1}(); }}
int main(void) {{
naive = mmap(0, 1 << 16, PROT_READ | PROT_WRITE, MAP_SHARED, open("naive", O_RDWR), 0);
pthread_t thread;
pthread_create(&thread, 0, run, 0);
write(1, "!", 1);
run(0);
}}"""


def statements(rng, function, depth, in_loop):
    """A block starts with its only HIT, apart from those that follow a call or a branch."""
    yield "HIT;"
    for _ in range(rng.randint(1, 3) if depth else 0):
        kind = rng.choice(["if", "else", "loop", "switch", "call", "call", "leave", "never", "block"])
        if kind == "call" and function:
            yield f"f{rng.randrange(function)}();"
        elif kind == "block":
            yield "if (CHANCE(50)) sched_yield();"
        elif kind == "leave":
            yield f"if (CHANCE(4)) {rng.choice(['break', 'continue']) if in_loop else 'return'};"
        elif kind == "switch":
            yield "switch (CHANCE(3) * 2 + (state >> 20 & 1)) {"
            for case in range(3):
                yield f"case {case}: {{"
                yield from statements(rng, function, depth - 1, False)
                yield rng.choice(["}", "} break;"])
            yield "}"
        else:
            yield {"loop": "while (!CHANCE(3)) {", "never": "if (NEVER) {"}.get(
                kind, f"if (CHANCE({rng.randint(2, 5)})) {{"
            )
            yield from statements(rng, function, depth - 1, in_loop or kind == "loop")
            if kind == "else":
                yield "} else {"
                yield from statements(rng, function, depth - 1, in_loop)
            yield "}"
        yield "HIT;"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("seed", range(6))
def test_counts_stay_within_the_bound(work, seed, level):
    rng = random.Random(seed)
    lines = PRELUDE.splitlines()
    for function in range(FUNCTIONS):
        lines += [f"static {rng.choice(['', '__attribute__((noinline))'])} void f{function}(void) {{"]
        lines += [*statements(rng, function, 3, False), "}"]
    work.write("random.c", "\n".join(lines) + "\n" + ENDING)
    work.run(f"edgewise-cc {level} -w --coverage random.c")
    hits = [number for number, line in enumerate(lines, 1) if line == "HIT;"]
    for _ in range(15):
        work.run("rm -rf edgewise-profiles naive; truncate -s 64K naive")
        with subprocess.Popen(["./a.out"], cwd=work.path, stdout=subprocess.PIPE) as process:
            process.stdout.read(1)
            time.sleep(rng.uniform(0, 0.005) * rng.choice([0, 1]))
            process.kill()
        naive = struct.unpack("8192q", (work / "naive").read_bytes())
        counts = work.lcov()["random.c"]["lines"]
        errors = [counts[number] - naive[number] for number in hits if number in counts]
        assert all(naive[number] == 0 for number in hits if number not in counts)
        # Short by at most one for each thread; too high only in the stretch that each was in.
        assert min(errors) >= -THREADS
        assert len({number for number in hits if counts.get(number, 0) > naive[number]}) <= 3 * THREADS
        assert max(errors) <= THREADS
