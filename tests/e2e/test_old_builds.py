"""The counts of builds that no longer exist are archived, and `edgewise reset` removes them."""

import re

import pytest
from conftest import TESTS, needs_llvm

pytestmark = needs_llvm


def edit(work, version):
    work.write("main.c", f"int steady(int);\nint main(void) {{ return steady({version}) < 0; }}\n")


@pytest.fixture
def project(work):
    functions = [f"int f{i}(int x) {{ return x > {i} ? x * {i} : x + {i * i}; }}\n" for i in range(1000)]
    work.write("steady.c", "".join(functions) + "int steady(int x) { return f1(x); }\n")
    work.run("edgewise-cc --coverage -c steady.c")
    return work


def rebuild(work, version, output="app"):
    edit(work, version)
    work.run(f"edgewise-cc --coverage main.c steady.o -o {output}; ./{output}")


def size_of(work):
    return sum(path.stat().st_blocks for path in work.path.glob("edgewise-profiles/*"))


@pytest.mark.parametrize("name", ["app", "app{}"])
def test_rebuilds_keep_every_count_in_the_same_room(project, name):
    sizes = []
    for version in range(20):
        project.run("rm -f app?*")
        rebuild(project, version, name.format(version))
        sizes.append(size_of(project))
    assert sizes[-1] <= 1.1 * sizes[3]
    assert project.entries("steady") == project.entries("main") == 20
    assert project.lcov()["steady.c"]["functions"]["steady"] == 20
    assert '"function_entry_count", i64 20}' in project.out("edgewise-cc -O2 -fprofile-use -S -emit-llvm steady.c -o -")


def test_an_old_build_that_still_runs_is_left_alone(confined):
    relink = 'sh=for i in 1 2 3; do echo \\"void g\\$i(void) {}\\" >g.c; edgewise-cc --coverage confined.c filter.c g.c -o p; ./p calls=1; done'
    confined.run(f'cp p old; ./old calls=10 "{relink}" calls=100 kill', status=-9)
    assert confined.entries("work") == 113
    confined.run("./old calls=1000; edgewise-cc --coverage confined.c filter.c -o p; ./old calls=1000")
    assert confined.entries("work") == 2113


def test_a_kill_at_any_step_of_archiving_loses_nothing_and_repeats_nothing(project):
    for version in range(4):
        rebuild(project, version)
    link = "edgewise-cc --coverage main.c steady.o -o app"
    project.run(f"tar Scf before.tar edgewise-profiles; strace -o calls {link}")
    calls = re.findall(r"(?m)^(\w+)\(", (project / "calls").read_text().split("\nexecve")[0])
    steps = [
        (call, calls[: at + 1].count(call))
        for at, call in enumerate(calls)
        if re.match("rename|unlink|fdatasync", call)
    ]
    assert len(steps) >= 7
    for call, when in steps:
        project.run("rm -r edgewise-profiles; tar xf before.tar")
        project.run(f"exec strace -o /dev/null -e inject={call}:signal=KILL:when={when} {link}", status=-9)
        assert project.entries("steady") == 4, (call, when)
        for version in 4, 5:
            rebuild(project, version)
        assert project.entries("steady") == 6, (call, when)
        assert len(list(project.path.glob("edgewise-profiles/*.ew*"))) == 7, (call, when)


def test_a_reset_leaves_only_the_present_build(project):
    for version in range(4):
        rebuild(project, version)
    project.run(f"cp -r {TESTS}/golden/1/raw old; gcc --coverage main.c steady.c -o by-gcc; ./by-gcc; edgewise reset")
    assert sorted(path.suffix for path in project.path.rglob("*.ew*")) == [".ewnotes", ".ewpool"]
    assert not list(project.path.rglob("*.gcda"))
    project.run("./app")
    assert project.entries("steady") == 1
    assert "no such directory" in project.fails("edgewise reset nowhere")
