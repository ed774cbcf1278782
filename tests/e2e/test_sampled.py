"""Profiles from perf's timer samples."""

import json
import re

import pytest
from conftest import llvm, needs_llvm

pytestmark = needs_llvm
STEP = """
    volatile unsigned long {name}_sink;
    /* The two arms cost the same, and the comments in them keep them from being merged. */
    #define SOME(note) for (int k = 0; k < 4; k++) {{ {name}_sink = {name}_sink * 3 + i; __asm__("# " note); }}
    static inline void pick(long i, int every) {{
        if (i % every == 0) {{
            SOME("seldom")
        }} else {{
            SOME("often")
        }}
    }}
    __attribute__((noinline)) static void step(long i) {{ pick(i, {every}); }}
    void {name}(long count) {{ for (long i = 0; i < count; i++) step(i); }}
    void {name}_unused(void) {{ {name}_sink = 1; }}"""
MAIN = """
    #include <sys/wait.h>
    #include <unistd.h>
    void a(long), b(long);
    int main(void) { if (fork()) { a(60000000); wait(0); } else b(20000000); }"""
RECORD = "perf record -q -N --no-bpf-event -o perf.data -e cpu-clock -F 5000"


@pytest.fixture
def sources(work):
    if work.run(f"{RECORD} true", status=None).returncode != 0:
        pytest.skip("this user may not use perf")
    work.write("a/util.c", STEP.format(name="a", every=8))
    work.write("b dir/util.c", STEP.format(name="b", every=2))
    work.write("main.c", MAIN)
    return work


def shown(work, name, profile="sampled"):
    return {f["unit"]: f for f in json.loads(work.out(f"edgewise show --json -f {name} {profile}"))["functions"]}


BUILDS = {
    "pie": "$CC main.c a/util.c b*/util.c",
    "fixed address, lld, -g": "$CC -g -no-pie -fuse-ld=lld -ffunction-sections -Wl,--gc-sections main.c a/util.c b*/util.c",
    "library": "$CC -shared -fPIC b*/util.c -o 'lib b.so'; $CC main.c a/util.c './lib b.so'",
    "already optimized": "edgewise-cc -O2 -fprofile-generate=raw main.c a/util.c b*/util.c; ./a.out; $CC -fprofile-use=raw main.c a/util.c b*/util.c",
}


@pytest.mark.parametrize("build", BUILDS)
def test_samples_become_counts_in_proportion(sources, build):
    sources.run(
        f"CC='edgewise-cc -O2 -fedgewise-sampling'; {BUILDS[build]}; {RECORD} -g ./a.out; edgewise import -o sampled"
    )
    picks = shown(sources, "pick")
    first, second = picks["a/util.c"], picks["b dir/util.c"]
    assert 1.5 < first["entries"] / second["entries"] < 6
    seldom = [next(edge["count"] for edge in pick["edges"]) / pick["entries"] for pick in (first, second)]
    assert seldom[0] < 0.3 < seldom[1] < 0.7
    assert "no function named" in sources.fails("edgewise show -f a_unused sampled")
    sources.run("edgewise-cc -O2 -Werror -fprofile-use=sampled main.c a/util.c b*/util.c -o fast")
    assert sources.out("edgewise show --match=fast sampled").startswith("profile weight: 100.00% exact")


def test_the_marks_add_no_code_and_write_no_profile(sources):
    sources.run("edgewise-cc -O2 -fedgewise-sampling -c a/util.c -o marked.o; edgewise-cc -O2 -c a/util.c -o plain.o")
    sizes = [int(re.search(r"\.text +(\d+)", sources.out(f"size -A {name}.o"))[1]) for name in ("marked", "plain")]
    assert sizes[0] <= 1.1 * sizes[1] and "edgewise" not in sources.out("nm marked.o")


def test_only_the_build_that_ran_is_accepted(sources):
    build = "edgewise-cc -fedgewise-sampling main.c a/util.c b*/util.c"
    sources.run(f"{build} -O2 -o whole; strip whole -o a.out; {RECORD} ./a.out")
    assert "has no symbols" in sources.fails("edgewise import -o sampled")
    sources.run(f"edgewise import -o sampled --binary whole; cp sampled kept; {build} -O1")
    assert "a.out: is another build" in sources.fails("edgewise import -o sampled")
    assert "build id" in sources.fails("edgewise import -o sampled --binary a.out")
    assert "build id" in sources.fails("edgewise import -o sampled --binary whole --binary a.out")
    assert "-fedgewise-sampling" in sources.fails("edgewise import -o sampled --binary /bin/true")
    assert "perf cannot read it" in sources.fails("edgewise import -o sampled main.c")
    assert "nowhere: cannot read" in sources.fails("edgewise import -o sampled nowhere")
    sources.run("cmp sampled kept")
    for command in "report", "export --format gcov":
        assert "--coverage" in sources.fails(f"edgewise {command} sampled")


BUILD = "edgewise-cc -O2 -fedgewise-sampling main.c a/util.c b*/util.c"
WITHOUT_IDS = {
    "compressed": f"{RECORD} -z ./a.out; edgewise import -o sampled",
    "left out": f"{RECORD} -B ./a.out; edgewise import -o sampled",
    "from a pipe": f"{RECORD} -o - ./a.out | cat >perf.data; edgewise import -o sampled",
    "through a pipe": f"{RECORD} -o - ./a.out | edgewise import -o sampled -",
    "redirected": f"{RECORD} -o - ./a.out >perf.data; edgewise import -o sampled - <perf.data",
    "none linked": f"{BUILD} -Wl,--build-id=none; {RECORD} ./a.out; edgewise import -o sampled",
    "stripped": f"cp a.out whole; strip a.out; {RECORD} -B ./a.out; edgewise import -o sampled --binary whole",
}


@pytest.mark.parametrize("way", WITHOUT_IDS)
def test_a_recording_needs_no_build_ids(sources, way):
    assert "on trust" not in sources.run(f"{BUILD}; {WITHOUT_IDS[way]}").stderr
    picks = shown(sources, "pick")
    assert 1.5 < picks["a/util.c"]["entries"] / picks["b dir/util.c"]["entries"] < 6


def test_without_build_ids_another_build_is_refused_where_that_shows(sources):
    sources.run(f"{BUILD} -O1 -o other; {BUILD}; {RECORD} -B ./a.out; edgewise import -o expected; mkdir kept")
    assert "has no build ids" in sources.fails("cp other kept/a.out; edgewise import -o sampled --binary kept/a.out")
    sources.run("mv a.out kept/a.out.full; cp other a.out")
    assert "a.out: is newer than perf.data" in sources.fails("edgewise import -o sampled")
    assert "on trust" in sources.run("edgewise import -o sampled --binary kept/a.out.full").stderr
    sources.run("cmp sampled expected")


@pytest.mark.parametrize(
    "link", ["", "-no-pie", "-fuse-ld=lld", "-fuse-ld=lld -Wl,-z,max-page-size=65536", "-Wl,-z,noseparate-code"]
)
def test_a_separate_debug_file_gives_the_profile_of_the_whole_binary(sources, link):
    sources.run(f"{BUILD} -g {link} -o whole; strip whole -o a.out; {RECORD} ./a.out")
    sources.run("edgewise import -o expected --binary whole")
    for objcopy in "objcopy", llvm("llvm-objcopy"):
        sources.run(f"{objcopy} --only-keep-debug whole a.debug; edgewise import -o sampled --binary a.debug")
        sources.run("cmp sampled expected")
