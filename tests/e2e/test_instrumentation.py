"""Block counts against naive counters, and the passes under opt."""

import platform
import re

import naive
import pytest
from conftest import BIN, TESTS, llvm, needs_llvm

pytestmark = needs_llvm
OPT = f"-load-pass-plugin {BIN.parent}/lib/edgewise/plugin.so"


@pytest.mark.parametrize("mode", ["-fprofile-generate", "--coverage"])
@pytest.mark.parametrize("level", ["-O0", "-O1", "-O2", "-O3"])
@pytest.mark.parametrize("name, least_exact", [("machine.c", 8), ("shapes.cpp", 10)])
def test_counts_equal_a_naive_counters(work, name, least_exact, level, mode):
    naive.build(BIN, [TESTS / "programs" / name], [level], mode, work.path)
    work.run("./program")
    result = naive.compare(BIN, work.path)
    assert result.wrong == []
    assert result.exact >= (8 if mode == "--coverage" else least_exact)  # which leaves out system headers
    assert result.cut_short
    assert result.overlap >= 0.99


def test_passes_run_by_name_under_opt(work):
    work.copy("machine.c")
    work.run("edgewise-cc -O1 -Xclang -disable-llvm-passes -emit-llvm -c machine.c")
    opt = f"{llvm('opt')} {OPT} -verify-each"
    assert "call void @__edgewise_probe" in work.out(f"{opt} -passes=edgewise-probes -S machine.bc | tee probed.ll")
    work.run(f"{opt} -passes='always-inline,edgewise-counters,edgewise-increments' probed.ll -o counted.bc")
    work.run("edgewise-cc -c counted.bc; edgewise-cc -fprofile-generate=raw counted.o; ./a.out")
    assert work.entries("guarded", "raw") == 3000
    annotated = work.out(f"{opt} -edgewise=profile=raw -passes=edgewise-annotate -S machine.bc")
    assert '!{!"function_entry_count", i64 3000}' in annotated


def test_frequencies_agree_with_llvms_and_with_the_real_counts(work):
    work.copy("machine.c")
    work.run("edgewise-cc -O1 -fprofile-generate=raw machine.c; ./a.out")
    work.run("edgewise-cc -O1 -Xclang -disable-llvm-passes -fno-discard-value-names -emit-llvm -c machine.c")
    work.run(f"{llvm('opt')} {OPT} -edgewise=profile=raw -passes=edgewise-annotate machine.bc -o weighted.bc")
    printed = work.run(
        f"{llvm('opt')} {OPT} -passes='edgewise-print-frequencies,function(print<block-freq>)' -disable-output weighted.bc"
    )

    def section(text, start):
        return text.split(start + "\n")[1].split("function")[0]

    for name in "main", "by_switch", "sum_positive", "count_down", "irreducible", "by_computed_goto":
        ours = [float(f) for f in re.findall(r"frequency ([^,\n]+)", section(printed.stdout, f"function {name}"))]
        real = [
            int(row.split(" to ")[0].split()[-1])
            for row in work.out(f"edgewise show -f {name} raw").split("samples of")[0].splitlines()[3:]
        ]
        assert ours == pytest.approx([count / real[0] for count in real], rel=1e-2, abs=1e-3)
        if name not in ("irreducible", "by_computed_goto"):  # LLVM only approximates these
            theirs = re.findall(r"float = ([\d.]+)", section(printed.stderr, f"block-frequency-info: {name}"))
            assert ours == pytest.approx([float(f) for f in theirs], rel=1e-2, abs=1e-3)


@pytest.mark.parametrize(
    "source, flags, mode, known_losses",
    [
        ("bench/workloads/run_numeric.c", "", "--coverage", []),
        ("bench/workloads/run_numeric.c", "", "-fprofile-generate", []),
        ("tests/programs/kernels.cpp", "-march=x86-64-v3", "--coverage", []),
        # The two limits that docs/coverage.md states: a branch on a running maximum, and SSE2.
        ("tests/programs/kernels.cpp", "-march=x86-64-v3", "-fprofile-generate", ["highest"]),
        ("tests/programs/kernels.cpp", "", "--coverage", ["limit", "in_range"]),
    ],
)
@pytest.mark.skipif(platform.machine() != "x86_64", reason="the costs are x86-64's")
def test_loops_still_vectorize(work, source, flags, mode, known_losses):
    def vectorized(profile_flag):
        command = f"edgewise-cc -O2 {flags} {profile_flag} -c {TESTS.parent / source} -o a.o"
        work.run(f"{command} -fsave-optimization-record -foptimization-record-passes=loop-vectorize")
        pattern = r"Name: +Vectorized\nDebugLoc:[^}]*?Line: (\d+)[^}]*}\nFunction: +(\S+)"
        return set(re.findall(pattern, (work / "a.opt.yaml").read_text()))

    plain = vectorized("")
    lost = {function for _, function in plain - vectorized(mode)}
    assert len(plain) >= 4
    assert [function for function in lost if not any(name in function for name in known_losses)] == []


@pytest.mark.parametrize("counter, bits", [("unsigned", 32), ("unsigned long", 64)])
def test_a_loop_counts_in_registers_that_are_just_wide_enough(work, counter, bits):
    work.write(
        "a.c",
        f"int f(int *p, {counter} n) {{ int s = 0; for ({counter} i = 0; i < n; i++) if (p[i] < 0) s += 3; return s; }}",
    )
    code = work.out("edgewise-cc -O2 -fno-vectorize -fno-unroll-loops --coverage -S -emit-llvm a.c -o -")
    assert re.findall(r"add nuw i(\d+) %\d+, %\d+", code) == [str(bits)]


@pytest.mark.parametrize("mode", ["-fprofile-generate", "--coverage"])
def test_tail_calls_stay_tail_calls(work, mode):
    work.write(
        "deep.c",
        """
        __attribute__((noinline)) long odd(long n, long sum);
        __attribute__((noinline)) long even(long n, long sum) {
            if (n == 0)
                return sum;
            return odd(n - 1, sum + 1);
        }
        long odd(long n, long sum) { return even(n - 1, sum); }
        int main(void) { return !even(50000000, 0); }""",
    )
    work.run(f"edgewise-cc -O2 {mode} deep.c; ./a.out")
    assert work.entries("odd") == 25000000


@pytest.mark.skipif(platform.machine() != "x86_64", reason="elsewhere the compiler makes the call")
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("feature, size_bytes", [("sse2", 16), ("avx", 32), ("avx512f", 64)])
def test_a_threads_first_function_keeps_its_vector_arguments(work, level, feature, size_bytes):
    if feature not in open("/proc/cpuinfo").read().split():
        pytest.skip(f"this processor lacks {feature}")
    work.write(
        "vector.h",
        f"""typedef double V __attribute__((vector_size({size_bytes})));
        V mix(V a, V b, V c, V d, V e, V f, V g, V h);""",
    )
    work.write(
        "mix.c",
        '#include "vector.h"\nV mix(V a, V b, V c, V d, V e, V f, V g, V h) { return a + b * c + d * e + f * g + h; }',
    )
    # The loader's first call to malloc for a library's thread-local storage may use any of them.
    work.write(
        "main.c",
        """#include "vector.h"
        #include <dlfcn.h>
        #include <pthread.h>
        static void *run(void *found) {
            V x = (V){0} + 1, sum = ((__typeof__(mix) *)found)(x, 2 * x, 3 * x, 4 * x, 5 * x, 6 * x, 7 * x, 8 * x);
            return (void *)(long)(sum[0] + sum[sizeof sum / sizeof(double) - 1]);
        }
        int main(void) {
            pthread_t thread;
            void *result;
            pthread_create(&thread, 0, run, dlsym(dlopen("./mix.so", RTLD_NOW), "mix"));
            pthread_join(thread, &result);
            return (long)result != 2 * 77;
        }""",
    )
    work.run(
        f"""edgewise-cc -m{feature} {level} --coverage -shared -fPIC mix.c -o mix.so; edgewise-cc -m{feature} main.c
        ./a.out; GLIBC_TUNABLES=glibc.rtld.optional_static_tls=0 ./a.out"""
    )
    assert work.entries("mix") == 2
