"""Each of clang's profile and coverage flags is obeyed, or refused by name."""

import json
import re

import pytest
from conftest import llvm, needs_llvm

pytestmark = needs_llvm
NAMES = ["alpha", "beta", "gamma", "in_header", "main"]


@pytest.fixture
def project(work):
    work.write("lib/h.h", "static int in_header(int n) { return n; }\nstatic inline void unused(void) {}\n")
    functions = "".join(f"int {name}(int n) {{ return n; }}\n" for name in NAMES[:3])
    work.write("m.c", f'#include "lib/h.h"\n{functions}int main(void) {{ return alpha(beta(gamma(in_header(0)))); }}\n')
    return work


def counted(work, flags):
    work.run(f"rm -rf raw; edgewise-cc -O2 -fno-builtin -Werror {flags} m.c; EDGEWISE_PROFILE_DIR=raw ./a.out")
    shown = json.loads(work.out("edgewise show --json -f '*' raw"))["functions"]
    return {function["name"] for function in shown if function["entries"]}


def counted_by_clang(work, flags):
    code = work.out(f"{llvm('clang')} -fno-builtin {flags} -S -emit-llvm m.c -o -")
    return {name for name in NAMES if re.search(rf"@\"?__profc_(m\.c_)?{name}\b", code)}


LISTS = [
    "function:beta=forbid",
    "function:beta=skip\nsource:./lib/*=forbid",
    "[llvm]\nfunction:alpha=forbid\n[clang]\nfunction:beta=forbid",
    "default:skip\nfunction:*a=allow",
    "default:forbid\nfunction:main",
    "source:m.c=forbid\nfunction:gamma=allow",
    "function:*=skip\nfunction:beta=allow",
    "function:beta=allow\nfunction:*a=skip",
    "fun:*a\n!fun:beta",
    "!src:*.h",
    "# a comment\n  src:*lib/h.h",
    "default:allow\nfun:alpha\n!fun:beta",
]


@pytest.mark.parametrize("mode", ["-fprofile-generate", "-fprofile-instr-generate"])
@pytest.mark.parametrize("text", LISTS)
def test_a_list_selects_what_it_does_for_clang(project, mode, text):
    project.write("list", text + "\n")
    flags = f"{mode} -fprofile-list=list"
    assert counted(project, flags) == counted_by_clang(project, flags) != set(NAMES)


def test_several_lists_add_up(project):
    project.write("a list", "function:alpha=skip\n")
    project.write("b", "function:beta=forbid\n")
    flags = "-fprofile-generate '-fprofile-list=a list' -fprofile-list=b"
    assert counted(project, flags) == {"gamma", "in_header", "main"}


def test_function_groups_are_clangs(project):
    for group in range(2):
        flags = f"-fprofile-generate -fprofile-function-groups=2 -fprofile-selected-function-group={group}"
        assert counted(project, flags) == counted_by_clang(project, flags) != set(NAMES)


@pytest.mark.parametrize(
    "flags, files",
    [
        ("-fprofile-exclude-files=/lib/", {"m.c"}),
        ("'-fprofile-filter-files=none;\\.h$'", {"lib/h.h"}),
        ("-fprofile-filter-files=^$PWD '-fprofile-exclude-files=m\\.(c|cpp)$'", {"lib/h.h"}),
        ("-fprofile-list=list", {"m.c"}),
        ("-fprofile-continuous -fno-test-coverage", {"m.c", "lib/h.h"}),
    ],
)
def test_coverage_leaves_out_the_files_that_are_filtered(project, flags, files):
    project.write("list", "[clang]\nsource:*.h=skip\n")
    project.run(f"edgewise-cc -fno-builtin -Werror --coverage {flags} m.c; ./a.out")
    assert set(project.lcov()) == files


def test_files_are_selected_by_their_names_before_a_prefix_map(project):
    project.write("list", f"source:{project}/lib/*=forbid\n")
    project.write("m.c", (project / "m.c").read_text().replace('"lib/h.h"', "<h.h>"))
    mapped = "-I$PWD/lib -ffile-prefix-map=$PWD/lib=/elsewhere"
    for flags in "-fprofile-generate -fprofile-list=list", "--coverage -fprofile-exclude-files=/lib/":
        assert counted(project, f"{mapped} {flags}") == set(NAMES) - {"in_header"}


def test_a_bad_filter_is_named(project):
    assert "-fprofile-filter-files: '('" in project.fails("edgewise-cc --coverage '-fprofile-filter-files=(' -c m.c")
    assert "-fprofile-filter-files" in project.fails("edgewise-cc -fprofile-generate -fprofile-filter-files=m -c m.c")


@pytest.mark.parametrize(
    "ours, theirs",
    [
        ("-fprofile-use", "-fcs-profile-generate=raw"),
        ("-fprofile-generate", "-ftemporal-profile"),
        ("--coverage", "-fprofile-generate-cold-function-coverage"),
        ("-fprofile-use", "-fprofile-sample-use=m.c"),
        ("-fprofile-use", "-fprofile-sample-accurate"),
        ("-fprofile-use", "-fprofile-remapping-file=m.c"),
        ("-fedgewise-sampling", "-fpseudo-probe-for-profiling"),
        ("-fprofile-generate", "-noprofilelib"),
        ("-fprofile-generate", "-mllvm -pgo-block-coverage"),
        ("--coverage", "-mllvm -enable-single-byte-coverage=true"),
    ],
)
def test_what_would_do_nothing_is_refused(project, ours, theirs):
    assert f"{theirs.split()[-1].split('=')[0]} does not work" in project.fails(f"edgewise-cc {theirs} {ours} -c m.c")


def test_but_not_if_it_is_taken_back_or_is_only_a_value_or_has_no_flag_of_ours_beside_it(project):
    project.run("edgewise-cc -w -fprofile-generate -fprofile-sample-use=m.c -fno-profile-sample-use -c m.c")
    project.run("edgewise-cc -w -fprofile-generate -c m.c -o -ftemporal-profile")
    project.run("edgewise-cc -w -fcs-profile-generate -c m.c")


@pytest.mark.parametrize(
    "flags, named",
    [
        ("-fprofile-generate -fsanitize=address,undefined", "-fsanitize=address,undefined"),
        ("-fprofile-generate -fsanitize=undefined -fno-sanitize=function", None),
        ("-fprofile-generate -fpatchable-function-entry=4,2", "-fpatchable-function-entry=4,2"),
        ("-fprofile-generate -fpatchable-function-entry=4,2 -fno-edgewise-values", None),
        ("-fprofile-generate -fpatchable-function-entry=4", None),
        ("-fprofile-use=empty -Wmisexpect", "-Wmisexpect"),
    ],
)
def test_what_is_turned_off_on_the_side_gets_a_warning(project, flags, named):
    project.write("empty", "edgewise-profile 2\nend\n")
    said = project.run(f"edgewise-cc -fno-builtin -Werror {flags} -c m.c").stderr
    assert f"{named}" in said if named else said == ""
