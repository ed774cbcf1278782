"""The heap record, the link flags for heaps and huge pages, and edgewise pgo --tune."""

import json
import re
from pathlib import Path

import pytest
from conftest import needs_llvm

pytestmark = needs_llvm
THP = Path("/sys/kernel/mm/transparent_hugepage/enabled")
needs_huge_pages = pytest.mark.skipif(not THP.exists(), reason="needs transparent huge pages")

# Prints where malloc comes from, and whether a block of the heap and the code are marked for huge pages.
INSPECT = r"""#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <stdexcept>
#include <thread>
#include <vector>
static bool is_huge(const void *address) {
    FILE *maps = fopen("/proc/self/smaps", "r");
    unsigned long from = 0, to = 0, a, b;
    for (char line[999]; fgets(line, sizeof line, maps);)
        if (sscanf(line, "%lx-%lx ", &a, &b) == 2) from = a, to = b;
        else if (!strncmp(line, "VmFlags", 7) && from <= (size_t)address && (size_t)address < to)
            return strstr(line, " hg");
    return false;
}
int main() {
    std::vector<char> block(1 << 20);
    std::thread([] { try { throw std::runtime_error("x"); } catch (std::exception &) {} }).join();
    struct alignas(128) Wide { char c; };
    void *volatile huge;
    volatile size_t count = (size_t)1 << 52;
    static int handled;
    std::set_new_handler([] { handled++, std::set_new_handler(nullptr); });
    try { huge = new char[count]; return 1; } catch (std::bad_alloc &) {}
    try { huge = new Wide[count]; return 2; } catch (std::bad_alloc &) {}
    if (handled != 1 || (huge = new (std::nothrow) char[count]) || (size_t)(huge = new Wide) % 128) return 3;
    Dl_info found = {"static"};
    dladdr(dlsym(RTLD_DEFAULT, "malloc"), &found);
    printf("%s heap=%d text=%d\n", found.dli_fname, is_huge(&block[999999]), is_huge((void *)is_huge));
}"""


@needs_huge_pages
def test_each_heap_is_what_its_name_says(work):
    work.write("a.cpp", INSPECT)
    work.run("edgewise-c++ -O2 -c a.cpp")
    for heap, library, is_huge in (
        ("default", "libc.so", 0),
        ("glibc", "libc.so", 1),
        ("mimalloc", "libmimalloc", 0),
        ("mimalloc-huge", "libmimalloc", 1),
        ("jemalloc", "libjemalloc", 0),
        ("jemalloc-huge", "libjemalloc", 1),
        ("tcmalloc", "libtcmalloc", 0),
    ):
        done = work.run(f"edgewise-c++ -fedgewise-heap={heap} -Wl,--as-needed a.o; ./a.out")
        assert re.search(f"{library}.* heap={is_huge} text=0", done.stdout) and "warning" not in done.stderr, heap
    work.write(
        "b.cpp",
        "#include <new>\nint main(int n, char **) try { return !new char[1L << 60]; } catch (...) { return 7; }",
    )
    work.run("edgewise-c++ -fedgewise-heap=mimalloc -static-libstdc++ b.cpp; ./a.out", status=7)
    assert "heap=0" in work.out("edgewise-c++ -fedgewise-heap=glibc a.o; ulimit -v 400000; ./a.out")


@needs_huge_pages
def test_hot_text_goes_on_huge_pages_with_each_linker(work):
    work.write("a.cpp", INSPECT)
    work.run("edgewise-c++ -O2 -c a.cpp")
    for link in "bfd", "gold", "mold", "lld", "lld -no-pie", "lld -Wl,--gc-sections -s -fedgewise-heap=glibc":
        done = work.run(f"edgewise-c++ -fedgewise-huge-text -fuse-ld={link} a.o; ./a.out")
        assert f"text={int(link != 'gold')}" in done.stdout and not done.stderr, link


OWN_MALLOC = """#include <stddef.h>
#include <string.h>
static _Alignas(16) char pool[1 << 22], *next = pool;
void *malloc(size_t n) { return (next += (n + 15) / 16 * 16) - (n + 15) / 16 * 16; }
void *calloc(size_t n, size_t m) { return malloc(n * m); }
void *realloc(void *p, size_t n) { return p ? memcpy(malloc(n), p, n) : malloc(n); }
void free(void *p) {}
"""


@pytest.mark.parametrize(
    "inputs, reason",
    [
        ("own.c", "allocator of its own"),
        ("-L. -lown -fuse-ld=mold", "allocator of its own, in libown.a"),
        ("own.c -flto=thin -fuse-ld=lld", "allocator of its own"),
        ("-ljemalloc -fuse-ld=gold", "allocator of its own, in libjemalloc"),
        ("new.cpp -lstdc++", "allocator of its own"),
        ("-fsanitize=address", "sanitizer"),
    ],
)
def test_a_program_with_its_own_allocator_is_left_alone(work, inputs, reason):
    work.write("own.c", OWN_MALLOC)
    work.write("new.cpp", "#include <cstdlib>\nvoid *operator new(size_t n) { return malloc(n); }")
    work.write("a.c", "#include <stdlib.h>\nint main(void) { free(malloc(5)); }")
    work.run("edgewise-cc -c own.c; ar rc libown.a own.o")
    warning = work.run(f"edgewise-cc -fedgewise-heap=mimalloc a.c {inputs}; ./a.out").stderr
    assert "left alone" in warning and reason in warning and "mimalloc" not in work.out("readelf -d a.out")


def test_heap_flags_spare_libraries_and_explain_what_is_missing(work):
    work.write("a.c", "int main(void) { return 0; }")
    flags = "-Werror -fedgewise-heap=mimalloc -fedgewise-huge-text"
    work.run(
        f"edgewise-cc {flags} -c a.c; edgewise-cc {flags} -shared a.o -o with; edgewise-cc -shared a.o; cmp with a.out"
    )
    for linker in "bfd", "lld", "gold", "mold":
        assert "no static libmimalloc; link dynamically" in work.fails(
            f"edgewise-cc {flags} -static -fuse-ld={linker} a.o"
        )
    assert "did you mean 'mimalloc'" in work.fails("edgewise-cc -fedgewise-heap=mimaloc a.o")
    assert "left alone" in work.run(f"edgewise-cc {flags} -x c - <a.c; ./a.out").stderr


def test_the_level_replaces_only_one_for_speed(work):
    work.write("a.c", "")
    for own, result in ("-O2", "-O3"), ("-O2 -Os", "-Os"), ("-O1", "-O1"):
        assert f'"{result}"' in work.run(f"edgewise-cc -### -c -fedgewise-level=3 {own} -- a.c").stderr


ALLOCATES = """#include <pthread.h>
#include <stdlib.h>
#include <string.h>
void *volatile blocks[20000];
void *small(void *unused) { for (int i = 0; i < 256000; i++) free(blocks[0] = calloc(3, 10)); return 0; }
int main(int count, char **words) {
    pthread_t thread;
    pthread_create(&thread, 0, small, 0), pthread_join(thread, 0);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 20000; i++) memset(blocks[i] = realloc(malloc(1500), 2000), 1, 2000);
        for (int i = 20000; i--;) free(blocks[i]);
    }
}"""


def test_training_records_how_the_program_allocates(work):
    work.write("a.c", ALLOCATES)
    printed = work.out("edgewise pgo --no-lto --build 'cc a.c' --train ./a.out")
    found = re.search(
        r"heap: (\d+) .* half of them up to 32 B and 99% up to 2.0 KiB; peak (\S+) MiB; (\S+) MiB", printed
    )
    calls, peak, regained = map(float, found.groups())
    assert 375000 < calls < 377000 and 38 < peak < 39 and 75 < regained < 78
    assert "the heap is worth tuning" in printed and " T malloc" not in work.out("nm a.out")
    work.write("own.c", OWN_MALLOC)
    work.write("a.c", "#include <stdlib.h>\nint main(void) { free(malloc(5)); }")
    for link in "own.c", "-static", "-fsanitize=address":
        assert "heap:" not in work.out(f"edgewise pgo --no-lto --build 'cc a.c {link}' --train ./a.out")


def test_the_recorder_and_the_heap_leave_a_test_programs_mocks_alone(work):
    mocks = ["open", "close", "mmap", "malloc", "free"]
    work.write(
        "a.c",
        "#include <string.h>\nvoid *volatile block;\nvoid *memalign(size_t a, size_t n) { return 0; }\n"
        + "".join(f"void __wrap_{name}(void) {{ __builtin_trap(); }}\n" for name in mocks)
        + "int main(int count, char **words) { block = strdup(*words); }",
    )
    link = "cc a.c " + " ".join(f"-Wl,--wrap={name}" for name in mocks)
    work.run(f"edgewise pgo --no-lto --build '{link}' --train ./a.out; edgewise-{link} -fedgewise-heap=glibc; ./a.out")
    work.run("edgewise pgo --no-lto --build 'cc a.c' --train ./a.out | grep 'heap: 1 alloc'")


# It sleeps for longer than any noise, unless it has the one heap. With others it fails, hangs or grows.
PREFERS = r"""#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define HAS(name) dlsym(RTLD_DEFAULT, name)
void *volatile block;
int main(void) {
    size_t size = HAS("tc_malloc") ? 90 << 20 : 3 << 20;
    memset(block = malloc(size), 1, size);
    if (HAS("mi_malloc")) return 1;
    if (!HAS("mallctl") && !HAS("tc_malloc")) usleep(60000);
}"""


def test_tuning_keeps_what_wins_and_a_later_build_repeats_it(work):
    work.write("a.c", PREFERS)
    pgo = "edgewise pgo --no-lto --build 'echo >>builds; cc -c a.c && cc a.o -o a && cp a copy' -p kept"
    done = work.run(f"{pgo} --train ./copy --tune")
    assert re.search(r"kept -fedgewise-heap=jemalloc\S*: \S+% less time.* peak memory .*needs libjemalloc", done.stdout)
    assert re.search("mimalloc: dropped, since './copy' ended with status 1", done.stderr)
    assert re.search("tcmalloc: dropped, since its peak of .* is over the limit", done.stderr)
    assert "jemalloc: linking" in done.stderr and "dropped, since it changes nothing" in done.stderr
    tuned = (work / "a").read_bytes()
    assert b"libjemalloc" in tuned and not (work / "edgewise-pgo/candidates").exists()
    assert "repeating the choices" in work.run(f"rm builds a; {pgo}").stderr
    assert (work / "a").read_bytes() == tuned and (work / "builds").read_text() == "\n"


def test_a_program_that_is_changed_after_its_link_gets_whole_builds(work):
    work.write("a.c", PREFERS)
    done = work.run("edgewise pgo --no-lto --build 'cc a.c; strip a.out' --train ./a.out --tune --max-memory 5M")
    assert "heap=glibc: building" in done.stderr and "linking" not in done.stderr
    assert "heap=jemalloc" not in done.stdout and b"libjemalloc" not in (work / "a.out").read_bytes()


def test_the_profile_suggests_the_candidates_and_the_budget_ends_the_search(work):
    work.copy("machine.c")
    pgo = "edgewise pgo --build 'cc -O3 machine.c' --train ./a.out --tune --budget 8s"
    done = work.run(f"{pgo} --march=native --measure 'sleep 0.3' --runs 1")
    untried = re.search("ran out of time before (.*);", done.stderr)[1].split()
    assert untried[:2] == ["-march=native", "-fedgewise-level=2"] and "kept nothing" in done.stdout
    assert {"-flto=full", "-fno-lto", "-fno-edgewise-placement"} < set(untried)
    assert not [flag for flag in untried if "heap" in flag or "huge" in flag]
    assert json.loads(work.out("edgewise show --json edgewise-pgo/profile.ewprof"))["runs"] == 1


@pytest.mark.parametrize(
    "options", ["--tune -p kept", "-t x --budget 5m", "-t x --tune --budget 0", "-t x --tune --max-memory 50%"]
)
def test_tuning_options_that_make_no_sense(work, options):
    assert "--help" in work.run(f"edgewise pgo --build false {options}", status=2).stderr
