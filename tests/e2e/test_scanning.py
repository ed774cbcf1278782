"""The step `scanning`, on loops whose bytes end at a guard page."""

import os
import random
import re

import pytest
import scans
from conftest import BIN, llvm, needs_llvm
from scans import Scan

pytestmark = needs_llvm
needs_aarch64 = pytest.mark.skipif(not (BIN.parent / "lib/edgewise/runtime-aarch64.o").exists(), reason="no AArch64")
AARCH64 = "--target=aarch64-linux-gnu -fuse-ld=lld"

IDIOMS = {
    "blanks": Scan(
        "const int8_t *p = a; int c; while ((c = AT(p)) == ' ' || c == '\\t' || c == '\\n') p++; return p - a;",
        usual=b"  \t\n",
        byte="int8_t",
    ),
    "identifier": Scan(
        "size_t i = 0; while (i < n && ((unsigned)(AT(a + i) | 32) - 'a' < 26 || AT(a + i) == '_')) i++; return i;",
        usual=b"azAZ_",
    ),
    "find": Scan("for (size_t i = 0; i < n; i++) if (AT(a + i) == key) return i; return -1;", stop=200, key=200),
    "find_last": Scan(
        "const uint8_t *p = a; while (p > a - n && AT(p) != '/') p--; return a - p;", stop=ord("/"), direction=-1
    ),
    "prefix": Scan("unsigned i = key; while (++i != n + key + 1) if (AT(a + i) != AT(b + i)) break; return i;"),
    "compare": Scan("while (AT(a) && AT(a) == AT(b)) a++, b++; return AT(a) ? AT(a) - AT(b) : 999;"),
    "by_eight": Scan(
        f"const uint8_t *p = a; do {{}} while ({'AT(++p) == AT(++b) && ' * 8} p < a + n); return p - a;",
    ),
    "cursor": Scan(
        "for (saved[0] = 0; saved[0] < n && AT(a + saved[0]) > ' '; saved[0]++) saved[1] = AT(a + saved[0]); return 0;"
    ),
    "option": Scan(
        "const uint8_t *p = a; for (; AT(p); p++) if (n & 1 && AT(p) == '-') { effects++; break; } return p - a;"
    ),
    "two_tables": Scan(
        """static const char ends[256] = {[0] = 1, ['*'] = 1}, quotes[256] = {['"'] = 1, ['`'] = 1};
        for (size_t i = 0; i < n; i++) if (ends[AT(a + i)] || n & 1 && quotes[AT(a + i)]) return i;
        return -1;"""
    ),
    "escapes": Scan(
        """const uint8_t *p = a;
        for (;; p++) switch (AT(p)) {
            case 0: case '"': return p - a;
            case '\\\\': effects += p - a; p++; break;
            case '\\n': effects *= 3;
        }""",
        usual=b"etaoinshrdlu" * 4 + b"\\\n",
    ),
}
# Its key must not move the index out of the bytes.
IDIOMS["prefix"].body = "a -= (uint8_t)key; b -= (uint8_t)key; key = (uint8_t)key;" + IDIOMS["prefix"].body


def train(work, loops):
    work.copy("scans.h", "scan_driver.c")
    work.write("loops.c", scans.source(loops))
    work.run(
        f"""{llvm("clang")} -w -c -O1 scan_driver.c; {llvm("clang")} -w -c -DTRACED loops.c -o traced.o
        edgewise-cc -w -O2 -fprofile-generate=raw loops.c scan_driver.o traced.o; ./a.out train"""
    )


def optimize(work, flags=""):
    """Builds and checks the loops, and returns the names of those that were widened."""
    others = "scan_driver.o traced.o"
    if "aarch64" in flags:
        work.run(f"{llvm('clang')} {AARCH64} -w -c -O1 -DTRACED scan_driver.c loops.c; mv loops.o traced.o")
    work.run(f"edgewise-cc -w -O2 -fprofile-use=raw {flags} loops.c {others}")
    work.run("qemu-aarch64 ./a.out" if "aarch64" in flags else "./a.out")
    told = re.split(r"(?m)^(\S+) in \S+$", work.out("edgewise explain '*' a.out"))
    return {name for name, text in zip(told[1::2], told[2::2]) if ": widened" in text}


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "-g -flto=thin -fuse-ld=lld",
        "-flto -fuse-ld=lld",
        "-masm=intel -fno-integrated-as",
        pytest.param(AARCH64, marks=needs_aarch64),
    ],
)
def test_common_loops_are_widened_and_stop_where_they_did(work, flags):
    train(work, IDIOMS)
    assert optimize(work, flags) == set(IDIOMS)


@pytest.mark.parametrize("flags, count", [("", 150), pytest.param(AARCH64, 40, marks=needs_aarch64)])
def test_random_loops(work, flags, count):
    rng = random.Random(f"{os.environ.get('EDGEWISE_SEED', 1)} {count}")
    train(work, {f"loop{number}": scans.generate(rng) for number in range(count)})
    assert len(optimize(work, flags)) >= count / 3


EDGES = r"""
    #include <stdint.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <sys/mman.h>
    #define KEEP __attribute__((noinline))
    KEEP uint32_t wrapping(const char *text, uint32_t i) { while (text[i] == ' ') i++; return i; }
    KEEP uint32_t sinking(const char *text, uint32_t i) { while (text[i] == ' ') i--; return i; }
    KEEP void overlapping(const char *text, char *at) { for (int i = 0; text[i] == ' '; i++) *at = i; }
    KEEP size_t heap(const char *text) { size_t i = 0; while (text[i] == ' ' || text[i] == '\t') i++; return i; }
    KEEP int hashing(const char *text) { int hash = 0; while (*text == ' ') hash = hash * 31 + *text++ & 1023; return hash; }
    int main(void) {
        char *all = mmap(0, (4ul << 30) + 65536, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) + 2000;
        char *top = all + (4ul << 30), line[200];
        mprotect(all - 2000, 4096, PROT_READ | PROT_WRITE);
        mprotect(top - 2000, 4096, PROT_READ | PROT_WRITE);
        for (int length = 0; length < 100; length++) {
            for (int rest = 0; rest < 100; rest++) {
                memset(all - 200, 'x', 400); memset(all - 200, ' ', 200 + rest);
                memset(top - 200, 'x', 400); memset(top - length, ' ', 200);
                memset(line, ' ', 199); line[199] = 0;
                overlapping(line + 20, line + 20 + (rest % 8 ? -9 : length));
                char *own = malloc(length + 1);
                memset(own, ' ', length); own[length] = 0;
                printf("%u %u %d %d %zu %d\n", wrapping(all, -length), sinking(all, rest - 1), line[11], line[20 + length],
                       heap(own), hashing(own));
                free(own);
            }
        }
    }"""


def test_edges_of_indices_and_objects(work):
    work.write("a.c", EDGES)
    expected = work.out("edgewise-cc -O2 -fprofile-generate=raw a.c; ./a.out")

    def explained(flags):
        assert work.out(f"edgewise-cc -O2 -fprofile-use=raw {flags} a.c; ./a.out") == expected
        return work.out("edgewise explain '*' a.out")

    told = explained("-g")
    assert told.count(": widened") == 4
    assert re.search(r"line 11 of .* 50.5 trips for each of 10000 entries: widened: it scans 64 bytes", told)
    assert re.search(r"line 12 of .*: not widened: it accumulates a value", told)
    for flags in "-fno-edgewise-scanning", "-fsanitize=address", "-fsanitize=memory", "-ffreestanding", "-mno-sse":
        assert ": widened" not in explained(flags)
