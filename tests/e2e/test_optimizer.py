import re

import pytest
from conftest import llvm, needs_llvm

pytestmark = needs_llvm
LAYOUT_STEPS = ["placement", "loop-bottoms", "splitting"]


def train(work, name, flags=""):
    work.copy(name)
    cc = "edgewise-c++" if name.endswith(".cpp") else "edgewise-cc"
    work.run(f"{cc} -O2 {flags} -fprofile-generate=raw {name} -o train; ./train; edgewise merge -o app.ewprof raw")
    return f"{cc} -O2 {flags} -fprofile-use=app.ewprof {name}"


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "-g -gsplit-dwarf -fPIC -O3",
        "-Os -ffunction-sections -fuse-ld=gold",
        "-flto=thin -fuse-ld=lld",
        "-fno-integrated-as",
        "-fsanitize=undefined",
    ],
)
@pytest.mark.parametrize("name, other_input", [("machine.c", "77"), ("shapes.cpp", "500 14")])
def test_the_optimized_program_does_the_same_on_other_input(work, name, other_input, flags):
    assert work.out(f"{train(work, name, flags)} -o fast 2>&1") == ""
    assert work.out(f"./fast {other_input}") == work.out(f"./train {other_input}")


def test_a_cold_function_may_take_the_addresses_of_its_labels(work):
    work.write(
        "cold.c",
        """
        volatile int sink;
        int cold(int i) { static void *const to[] = {&&a, &&b}; goto *to[i]; a: return 1; b: return sink; }
        int main(void) { for (int i = 0; i < 100000; i++) if (i % 3) sink = i; else sink += sink; }""",
    )
    work.run("edgewise-cc -O2 -fprofile-generate cold.c; ./a.out; edgewise-cc -O2 -fprofile-use cold.c; ./a.out")


@pytest.mark.parametrize(
    "flags", ["-fbasic-block-address-map", "-flto=thin -fuse-ld=lld -Wl,--lto-basic-block-address-map"]
)
def test_the_real_code_has_the_planned_blocks_in_the_planned_order(work, flags):
    """It takes a large function for the trial run of the back end to have much to differ in."""
    work.write(
        "main.c",
        """#include "duktape.h"
        int main(void) { duk_eval_string(duk_create_heap_default(), "for (var i = 0, o = {}; i < 30000; i++) o[i % 99 + 'k'] = JSON.parse('[1.5,\\"a\\"]')[i & 1] + i"); }""",
    )
    build = "edgewise-cc -O2 -w -I/usr/share/duktape main.c /usr/share/duktape/duktape.c -lm"
    assert work.run(f"{build} -fprofile-generate=raw; ./a.out; {build} -fprofile-use=raw {flags}; ./a.out").stderr == ""
    planned = re.findall(
        r"(?m)^(\S+) in \S+\n\n(?: .*\n)+\norder before: (.*)\norder after: +(.*)\n(?:cold part: +(.*))?",
        work.out("edgewise explain '*' a.out"),
    )
    real = {}
    for text in work.out(f"{llvm('llvm-readobj')} --bb-addr-map a.out").split("Function {")[1:]:
        real[re.search(r"Name: (\S+)", text)[1]] = [
            re.findall(r"\bID: (\d+)", part) for part in text.split("Base Address")[1:]
        ]
    assert sum("the same" not in after for _, _, after, _ in planned) > 20
    for name, before, after, cold in planned:
        after = before if "the same" in after else after
        hot, *cold_parts = real[name]
        assert hot == [block.partition(".")[0] for block in after.split()], name  # a copy is ID.N
        assert sorted(sum(cold_parts, [])) == sorted(cold.split()), name


def test_a_raw_directory_gives_the_same_code(work):
    use = train(work, "machine.c")
    assert work.out(f"{use} -S -o -") == work.out(f"{use} -fprofile-use=raw -S -o -")


def test_a_coverage_profile_serves_too(work):
    work.copy("machine.c")
    work.run("edgewise-cc -O2 --coverage machine.c; ./a.out")
    assert '"function_entry_count", i64 3000' in work.out(
        "edgewise-cc -O2 -fprofile-use -fno-inline -S -emit-llvm machine.c -o -"
    )


def calls_in(code):
    """The calls of `f` in the order of its assembly, with the label of its cold part."""
    body = re.search(r"(?ms)^f:.*?^\.Lfunc_end", code)[0]
    return " ".join(re.findall(r"(?m)(?:\tcallq?\t|^f\.(?=cold:))(\w+)", body))


ORDERED = """
    #define LEAF(name) __attribute__((noinline)) int name(int n) { sink = n; return n; }
    volatile int sink;
    LEAF(more) LEAF(rare) LEAF(usual) LEAF(never) LEAF(last)
    __attribute__((noinline)) void f(int n) {
        while (more(n--)) {
            if (n % 50 == 0) rare(n); else usual(n + 1);
            if (sink < -5) { never(n); __asm__ volatile(".fill 64, 1, 0x90"); }
            last(n);
        }
    }
    int main(void) { for (int i = 0; i < 100; i++) f(1000); }"""


@pytest.mark.parametrize(
    "step, order",
    [
        ("none", "more rare usual never last"),
        ("placement", "usual last more rare never"),  # the usual trip lies together
        ("loop-bottoms", "usual never last more rare"),  # the same ring, closed by the jump past `rare`
        ("splitting", "more rare usual last cold never"),
    ],
)
def test_each_layout_step_alone_gives_the_order_that_it_is_for(work, step, order):
    """LLVM is kept from choosing well by itself, as it would in a program this small."""
    work.write("a.c", ORDERED)
    others = " ".join(f"-fno-edgewise-{other}" for other in LAYOUT_STEPS if other != step)
    code = work.out(
        f"""edgewise-cc -O2 -fprofile-generate=raw a.c; ./a.out
        edgewise-cc -O2 -fprofile-use=raw -fno-edgewise-rotation {others} -S a.c -o - \
            -mllvm -rotation-max-header-size=0 -mllvm -disable-block-placement -mllvm -disable-branch-fold"""
    )
    assert calls_in(code) == order


def test_without_annotation_the_code_is_clangs(work):
    use = train(work, "machine.c")
    assert work.out(f"{use} -fno-edgewise-annotation -S -o -") == work.out(f"{llvm('clang')} -O2 machine.c -S -o -")
    assert work.out(f"{use} -S -o -") != work.out(f"{llvm('clang')} -O2 machine.c -S -o -")


def test_hot_indirect_calls_are_inlined(work):
    remarks = work.run(f"{train(work, 'shapes.cpp')} -c -Rpass=pgo-icall-prom").stderr
    assert re.search(r"Promote indirect call to _ZNK7PolygonILi4EE4areaEv", remarks)


def test_a_common_size_gets_its_own_code(work):
    work.write(
        "copy.c",
        """
        #include <string.h>
        char to[64], from[64];
        int main(int argc, char **argv) {
            for (int i = 0; i < 100000; i++)
                memcpy(to + i % 7, from, i % 10 ? 8 * argc : i % 30);
        }""",
    )
    work.run("edgewise-cc -O2 -fprofile-generate=raw copy.c; ./a.out")
    assert "optimized memcpy" in work.run("edgewise-cc -O2 -fprofile-use=raw -Rpass=pgo-memop-opt -c copy.c").stderr


def test_exceptions_and_backtraces_go_through_split_functions(work):
    work.run(f"{train(work, 'shapes.cpp')} -g -o fast")
    assert re.search(r"_Z7measure\w+\.cold", work.out("nm fast"))
    assert "caught round 0" in work.out("./fast 3 0")
    trace = work.out(
        "gdb -q -batch -ex 'break complain' -ex run -ex bt -ex 'frame 1' -ex 'info symbol $pc' --args ./fast 3 0"
    )
    line = 1 + (work / "shapes.cpp").read_text().splitlines().index("            complain(round);")
    assert re.search(rf"#1 .* in measure .* at shapes.cpp:{line}\n#2 .* in main ", trace)
    assert "[clone .cold]" in trace


def test_measured_weights_beat_builtin_expect(work):
    work.write(
        "wrong.c",
        """
        volatile int sink;
        int main(void) {
            for (int i = 0; i < 1000; i++)
                if (__builtin_expect(sink != 5 || i % 10 != 0, 0) && __builtin_expect(i % 4, 0))
                    sink = 1;
        }""",
    )
    work.run("edgewise-cc -O1 -fprofile-generate=raw wrong.c; ./a.out")
    code = work.out("edgewise-cc -O1 -fprofile-use=raw -S -emit-llvm wrong.c -o -")
    assert "i32 750" in code and '"expected"' not in code


def test_same_named_statics_get_their_own_counts(work):
    for name, trips in ("a", 11), ("b", 23):
        work.write(
            f"{name}/util.c",
            f"""
            volatile int sink_{name};
            __attribute__((noinline)) static void step(void) {{ sink_{name}++; }}
            void {name}(void) {{ for (int i = 0; i < {trips}; i++) step(); }}""",
        )
    work.write("main.c", "void a(void), b(void); int main(void) { a(); b(); }")
    work.run("edgewise-cc -O1 -fprofile-generate=raw main.c a/util.c b/util.c; ./a.out")
    code = work.out("edgewise-cc -O1 -fprofile-use=raw -S -emit-llvm $PWD/b/util.c -o -")
    assert '"function_entry_count", i64 23' in code


def test_a_missing_or_damaged_profile_is_an_error(work):
    use = train(work, "machine.c") + " -c"
    whole = (work / "app.ewprof").read_bytes()
    for content, cause in (
        (whole[:-9], "cut short"),
        (whole[:-9] + b"x" + whole[-8:], "checksum"),
        (b"text", "not an Edgewise"),
    ):
        work.write("app.ewprof", content)
        assert re.search(f"app.ewprof: .*{cause}", work.fails(use))
    assert "nowhere: cannot read the profile" in work.fails(f"{use} -fprofile-use=nowhere")
    assert "empty: holds no profile" in work.fails(f"mkdir empty; {use} -fprofile-use=empty")
    assert not (work / "machine.o").exists()
