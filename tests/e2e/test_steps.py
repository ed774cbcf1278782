"""Each step of the optimizer, on a program that needs it."""

import re

import csmith
import pytest
from conftest import BIN, llvm, needs_llvm, opt

pytestmark = needs_llvm


def loop(work, source, flags="", name="a.c"):
    """Trains on a source, and returns the command that optimizes it."""
    work.write(name, source)
    work.run(f"edgewise-cc -O2 {flags} -fprofile-generate=raw {name} -o train; ./train")
    return f"edgewise-cc -O2 {flags} -fverify-intermediate-code -fprofile-use=raw {name}"


def body(code, function):
    return re.search(rf"(?ms)^define [^\n]*@{function}\(.*?^}}", code)[0]


def weights(code, function):
    """The pairs of branch weights in a function, as the share of the first."""
    pairs = [
        re.search(rf'(?m)^!{n} = .*weights", i32 (\d+), i32 (\d+)}}', code)
        for n in re.findall(r"br i1.*!prof !(\d+)", body(code, function))
    ]
    return sorted(round(int(pair[1]) / (int(pair[1]) + int(pair[2])), 2) for pair in pairs)


CALLERS = """
    volatile int sink, other;
    static inline void pick(int n) { if (n % 10) sink = n; else other = sink; }
    static inline void wrapper(int n) { pick(n); }
    __attribute__((noinline)) void mostly(int n) { wrapper(n); }
    __attribute__((noinline)) void seldom(int n) { wrapper(n); }
    int main(void) { for (int i = 0; i < 10000; i++) { mostly(i); seldom(i % 5 ? 10 : 1); } }"""


def test_each_inlined_copy_has_its_own_weights(work):
    use = loop(work, CALLERS) + " -S -emit-llvm -o -"
    code = work.out(use)
    assert (weights(code, "mostly"), weights(code, "seldom")) == ([0.1], [0.8])
    assert "context" not in code
    code = work.out(f"{use} -fno-edgewise-context")
    assert weights(code, "mostly") == weights(code, "seldom") == [0.45]


def test_contexts_survive_merging_and_weights(work):
    loop(work, CALLERS)
    work.run("edgewise merge raw -o one; edgewise merge one --weighted-input 3,raw -o four")
    assert weights(work.out("edgewise-cc -O2 -fprofile-use=four -S -emit-llvm a.c -o -"), "seldom") == [0.8]


PATTERNS = """
    #include <stdio.h>
    #include <sys/mman.h>
    #define KEEP(name) __attribute__((noinline)) int name(int take, int *from, int *to, int n) { if (take) to[n++] = *from; return n; }
    KEEP(tossed) KEEP(periodic) KEEP(biased)
    int main(void) {
        static int to[100000];
        int *forbidden = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), n[3] = {0};
        unsigned long state = 1, sum = 0;
        for (int i = 0; i < 100000; i++) {
            state = state * 6364136223846793005 + 1442695040888963407;
            int toss = state >> 63;
            n[0] = tossed(toss, toss ? &i : forbidden, toss ? to : forbidden, n[0]);
            n[1] = periodic(i % 4 < 2, &i, to, n[1]);
            n[2] = biased(state >> 58 == 0, &i, to, n[2]);
            sum = sum * 31 + to[i / 3];
        }
        printf("%d %d %d %lu\\n", n[0], n[1], n[2], sum);
    }"""


@pytest.mark.parametrize("flags", ["", "-g", "-flto=thin -fuse-ld=lld", "-flto -fuse-ld=lld"])
def test_only_a_branch_without_a_pattern_is_removed(work, flags):
    use = loop(work, PATTERNS, flags)

    def branching(options):
        work.run(f"{use} {options}")
        assert work.out("./a.out") == work.out("./train")
        return [
            name
            for name in ("tossed", "periodic", "biased")
            if re.search(r"\tj(?!mp)", work.out(f"objdump --disassemble={name} a.out"))
        ]

    assert branching("") == ["periodic", "biased"]
    assert branching("-fno-edgewise-predictability") == ["tossed", "periodic", "biased"]


LOOPS = """
    #include <stdio.h>
    int data[1000];
    __attribute__((noinline)) long wrong_exit(int *at, int limit) {
        long sum = 0;
        for (;;) {
            if (at == data + 999) return -1;
            sum = sum * 3 + *at;
            if (*at > limit) return sum;
            data[0] ^= (int)sum & 1;
            at++;
        }
    }
    __attribute__((noinline)) int short_trip(int *at, int key) {
        int probes = 1;
        for (; *at != key; at++, probes += probes)
            if (*at < 0) return -probes;
        return probes;
    }
    int main(void) {
        long sum = 0;
        for (int i = 0; i < 1000; i++) data[i] = i;
        for (int i = 0; i < 20000; i++)
            sum += wrong_exit(data + 1, i % 40) + short_trip(data + 5, 5 + (i % 3 == 0)) + short_trip(data + 9, 9 + (i % 4 == 0));
        printf("%ld\\n", sum);
    }"""


def test_our_rotation_alone_moves_the_exit_and_keeps_the_counts(work):
    """The pass runs under opt, on a loop that LLVM has been kept from rotating."""
    use = loop(work, LOOPS, "-fedgewise-peeling")
    plugin = f"{opt()} -S"
    work.run(
        f"""{use} -g -fno-discard-value-names -Xclang -disable-llvm-passes -S -emit-llvm -o source.ll
        {plugin} -edgewise=profile=raw -passes='edgewise-annotate,function(sroa,simplifycfg)' source.ll -o before.ll
        {plugin} -passes=edgewise-rotate before.ll -o after.ll; edgewise-cc -O0 after.ll"""
    )
    assert work.out("./a.out") == work.out("./train")
    assert "rotated: its usual exit is now at the bottom" in work.out("edgewise explain wrong_exit a.out")

    def runs(file, instruction):
        """How often each copy of an instruction runs, for one call."""
        blocks = work.expected_counts(file)
        return sorted(count / 20000 for name, text, count in blocks if name == "wrong_exit" and instruction in text)

    for instruction in "icmp eq ptr", "icmp sgt":
        (before,), after = runs("before.ll", instruction), runs("after.ll", instruction)
        assert after == pytest.approx([1, before - 1], rel=0.01)
    assert runs("after.ll", "xor i32") == pytest.approx(runs("before.ll", "xor i32"), rel=0.01)
    assert "poison" not in "".join(re.findall(r"#dbg_value.*", body((work / "after.ll").read_text(), "wrong_exit")))


def test_rotation_and_peeling_do_not_depend_on_debug_information(work):
    use = loop(work, LOOPS, "-fedgewise-peeling")
    work.run(f"{use} -o plain; {use} -g")
    assert work.out("./a.out") == work.out("./train")
    assert re.search(r"loop at line 1\d .*: peeled", work.out("edgewise explain short_trip a.out"))
    assert re.search(r"loop at line \d .*: rotated", work.out("edgewise explain wrong_exit a.out"))
    assert work.out("objdump -d plain | tail -n+3") == work.out("objdump -d a.out | tail -n+3")
    trace = work.out("gdb -q -batch -ex 'break 9' -ex run -ex 'print sum' a.out")
    assert "$1 = 1\n" in trace
    work.run(f"{llvm('llvm-dwarfdump')} --verify a.out")


@pytest.mark.parametrize(
    "start, end",
    [
        ("for (int i = 0; i < n; i++) {", "}"),
        ("do {", "} while (--n);"),
        ("while (n--) { if (*at == 5) { at++; continue; }", "}"),
    ],
)
@pytest.mark.parametrize("hint, kept", [("unroll 4", "unroll.count"), ("nounroll", "unroll.disable")])
def test_a_rotated_loop_keeps_its_pragma(work, start, end, hint, kept):
    use = loop(
        work,
        f"""
        volatile int sink; int data[1000] = {{[500] = -1}};
        __attribute__((noinline)) void f(int *at, int n) {{
        #pragma {hint}
            {start} sink = *at; if (*at++ < 0) break; sink = 12345; {end}
        }}
        int main(int argc, char **argv) {{ for (int i = 0; i < 2000; i++) f(data, 900 + argc); }}""",
    )
    printed = work.run(f"{use} -mllvm -edgewise=print-after=rotation").stderr
    assert f"llvm.loop.{kept}" in printed
    assert (work.out("objdump --disassemble=f a.out").count("$0x3039") >= 4) == (hint == "unroll 4")


INTERPRETER = """
    #include <stdio.h>
    volatile unsigned char program[] = {0, 1, 2, 3, 1, 4, 0, 2, 5, 3, 4, 6};
    int main(void) {
        unsigned long a = 1, b = 2, left = 100000;
        for (int pc = 0;; pc++) {
            switch (program[pc]) {
            case 0: a += b * 7; break;
            case 1: b ^= a >> 3; break;
            case 2: a = a * 31 + 5; break;
            case 3: b -= a << 2; break;
            case 4: a ^= b >> 7; break;
            case 5: b = b * b + 1; break;
            case 6: pc = -1; if (--left) break; return !printf("%lu %lu\\n", a, b);
            default: return 9;
            }
        }
    }"""


@pytest.mark.parametrize("flags", ["", "-g -fPIC", "-flto=thin -fuse-ld=lld", "-flto -fuse-ld=lld"])
def test_dispatch_is_copied_into_hot_cases(work, flags):
    use = loop(work, INTERPRETER, flags)
    jumps = []
    for options in "-fno-edgewise-switches", "-fno-edgewise-switches -fedgewise-cloning":
        assert work.run(f"{use} {options}").stderr == ""
        assert work.out("./a.out") == work.out("./train")
        jumps.append(len(re.findall(r"jmp +\*", work.out("objdump --disassemble=main a.out"))))
    assert jumps[0] == 1 and jumps[1] >= 5


RARE_CALL = """
    #include <stdio.h>
    __attribute__((noinline)) int mix(int a, int b, int c) { if (a % 1000 == 999) puts("rare"); return a * b + c; }
    int main(int n, char **) { int sum = 0; for (int i = 0; i < 9999; i++) sum ^= mix(i, n, sum); return !printf("%d", sum); }"""


@pytest.mark.parametrize("flags", ["", "-flto=thin -fuse-ld=lld"])
def test_a_hot_function_saves_no_registers_for_a_rare_call(work, flags):
    use = loop(work, RARE_CALL, f"-w {flags}")
    saved = []
    for option in "", "-fno-edgewise-prologues":
        assert work.out(f"{use} {option} && ./a.out") == work.out("./train")
        saved.append(len(re.findall(r"push +%r(?:b[xp]|1[2-5])", work.out("objdump --disassemble=mix a.out"))))
    assert saved[0] == 0 < saved[1]


def test_only_hot_library_calls_bypass_the_plt(work):
    work.write("later.c", "int later(int n) { return n; }")
    work.run("edgewise-cc -shared -fPIC later.c -o later.so")
    use = loop(
        work,
        """
        #include <stdlib.h>
        #include <stdio.h>
        int later(int);
        int main(void) { int sum = 0; for (int i = 0; i < 9999; i++) sum += later(!getenv("NONE")); return !puts(sum ? "a" : "b"); }""",
        "-Wl,--no-as-needed ./later.so",
    )
    assert sorted(re.findall(r"call.*<(\w+)@plt>", work.out(f"{use}; objdump --disassemble=main a.out"))) == [
        "later",
        "puts",
    ]
    assert "getenv@plt" in work.out(f"{use} -fno-edgewise-binding; objdump --disassemble=main a.out")


def callbacks(work):
    work.write(
        "sort.c",
        "int apply(int (*f)(int), int n) { int sum = 0; for (int i = 0; i < n; i++) sum += f(i); return sum; }",
    )
    work.write("ops.c", "static int triple(int n) { return 3 * n; } int (*volatile chosen)(int) = triple;")
    work.write(
        "main.c",
        "int apply(int (*)(int), int); extern int (*volatile chosen)(int); int main(void) { return !apply(chosen, 9999); }",
    )


@pytest.mark.parametrize("lto", ["-flto=thin", "-flto"])
def test_a_static_target_in_another_file_is_promoted_at_link_time(work, lto):
    callbacks(work)
    work.run("edgewise-cc -O2 -fprofile-generate=raw *.c; ./a.out; edgewise merge raw -o profile")
    done = work.run(
        f"edgewise-cc -O2 {lto} -fuse-ld=lld -fprofile-use=profile *.c -Wl,-mllvm,-pass-remarks=pgo-icall-prom; ./a.out"
    )
    assert "Promote indirect call to triple" in done.stdout + done.stderr


def test_a_target_in_another_library_is_recorded(work):
    callbacks(work)
    work.run(
        """edgewise-cc -O2 -fprofile-generate=raw -shared -fPIC sort.c -o libsort.so
        edgewise-cc -O2 -fprofile-generate=raw main.c ops.c ./libsort.so; ./a.out"""
    )
    assert re.search(r"samples of the call at line 1:\n +\d+  triple\n", work.out("edgewise show -f apply raw"))


def test_a_target_that_cannot_be_read_does_no_harm(work):
    work.write(
        "hidden.c",
        """
        #include <string.h>
        #include <sys/mman.h>
        int main(void) {
            char *page = mmap(0, 4096, PROT_WRITE | PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            memset(page, 0xc3, 4096);
            mprotect(page, 4096, PROT_EXEC);
            for (int i = 0; i < 1000; i++) ((void (*)(void))(page + 16))();
        }""",
    )
    work.run("edgewise-cc -O2 -fprofile-generate=raw hidden.c; ./a.out")
    assert "another function" in work.out("edgewise show -f main raw")


@pytest.mark.parametrize("trained", ["", "-flto=thin", "-flto"])
def test_one_profile_matches_fully_and_is_laid_out_with_any_lto(work, trained):
    work.copy("shapes.cpp")
    work.run(f"edgewise-c++ -O2 {trained} -fuse-ld=lld -fprofile-generate=raw shapes.cpp -o train; ./train")
    for lto in "", "-flto=thin", "-flto":
        work.run(f"edgewise-c++ -O2 {lto} -fuse-ld=lld -fprofile-use=raw shapes.cpp")
        assert work.out("edgewise show --match=a.out raw").startswith("profile weight: 100.00% exact")
        assert ".cold" in work.out("nm a.out")
        assert work.out("./a.out 500 14") == work.out("./train 500 14")


@pytest.mark.parametrize("seed", range(12))
def test_random_programs_survive_true_and_scrambled_profiles(work, seed):
    assert any(csmith.check(BIN, tried, work.path) for tried in range(seed, 200, 12))


@pytest.mark.parametrize("arm", ["*out = x * k", "*out = *in * 0.3", "*out = (float)x", "*out = sin(x) + exp(x)"])
def test_an_arm_that_is_not_taken_raises_no_floating_point_exception(work, arm):
    use = loop(
        work,
        f"""
        #include <fenv.h>
        #include <math.h>
        #include <stdlib.h>
        __attribute__((noinline)) void f(double x, double k, const double *in, double *out) {{ if (x < 1e100) {arm}; }}
        __attribute__((noinline)) void soil_the_stack(void) {{ void *volatile junk[32]; for (int i = 0; i < 32; i++) junk[i] = (void *)junk; }}
        int main(void) {{
            double in = 1.5, out;
            for (int i = 0; i < 100000; i++) {{ int toss = rand() >> 8 & 1; soil_the_stack(); f(toss ? 1e308 : 1, 2 + i, &in, &out); }}
            return fetestexcept(FE_OVERFLOW | FE_UNDERFLOW | FE_INVALID);
        }}""",
        "-fno-math-errno -Wl,--no-as-needed -lm",
    )
    work.run(f"{use}; ./a.out")


@pytest.mark.parametrize(
    "target", ["&&add + table[*pc++]", "(char *)&&add + (*pc++ == 2 ? &&fail - &&add : table[pc[-1]])"]
)
@pytest.mark.parametrize("flags", ["", "-fPIC -ffunction-sections", "-flto=thin -fuse-ld=lld"])
def test_differences_of_labels_survive_a_cold_case(work, target, flags):
    use = loop(
        work,
        f"""
        #include <stdio.h>
        __attribute__((noinline)) long run(const unsigned char *pc, long n) {{
            static const int table[] = {{0, &&again - &&add, &&fail - &&add, &&end - &&add}};
            const unsigned char *start = pc;
            long sum = 0;
        add: sum += n; goto *({target});
        again: if (--n) pc = start; goto *({target});
        fail: printf("failed at %ld\\n", sum); puts("going on"); goto *({target});
        end: return sum;
        }}
        int main(int argc, char **argv) {{
            unsigned char code[] = {{0, argc > 1 ? 2 : 0, 1, 3}};
            printf("%ld\\n", run(code, argc > 1 ? 2 : 100000));
        }}""",
        flags,
    )
    assert work.out(f"{use}; ./a.out cold") == work.out("./train cold")


@pytest.mark.parametrize(
    "attribute, flags, alignment",
    [
        ("", "-falign-functions=32", 32),
        ("aligned(64)", "", 64),
        ("aligned(4096)", "", 4096),
        ('section(".text.hot")', "", 1),
    ],
)
def test_an_aligned_target_is_recorded_and_stays_aligned(work, attribute, flags, alignment):
    loop(
        work,
        f"""
        __attribute__(({attribute})) int next(int n) {{ return n + 1; }}
        int (*volatile step)(int) = next;
        int main(void) {{ for (int n = 0; n < 10000;) n = step(n); return (long)step % {alignment} != 0; }}""",
        flags,
    )
    assert "  next\n" in work.out("edgewise show -f main raw")


@pytest.mark.parametrize("start, attribute", [("", 'section("stubs"),'), ('#pragma clang section text="stubs"', "")])
def test_a_named_section_starts_with_its_first_function(work, start, attribute):
    loop(
        work,
        f"""
        {start}
        __attribute__(({attribute} used)) int first(int n) {{ return n + 1; }}
        #pragma clang section text=""
        extern char __start_stubs[];
        int main(void) {{ return ((int (*)(int))__start_stubs)(1) != 2; }}""",
    )
    assert work.entries("first", "raw") == 1
