"""A gate passes only on what it measured."""

import pytest
from conftest import needs_llvm

GIT = "git -c user.name=t -c user.email=t@example.org -c protocol.file.allow=always"
GATE = "edgewise report --fail-under-diff 90"
MAIN = "int main(void)\n{\n    return 0;\n}\n"
UNTESTED = "changed lines that ran: 0 of 1 (0.0%); these did not:\n"
BUILD = "rm -f *.gcda; gcc --coverage *.c -o p; ./p"


def long_function(name):
    return f"int {name}(int x)\n{{\n" + "".join(f"    x += {n};\n" for n in range(1, 9)) + "    return x;\n}\n"


def commit(work, directory="."):
    work.run(f"cd {directory}; git init -q -b main; git add .; {GIT} commit -qm change")


@pytest.fixture
def edited(work):
    """Line 3 of a.c has changed since main, and does not run."""
    work.write("a.c", long_function("a"))
    work.write("m.c", MAIN)
    commit(work)
    work.run(f"git checkout -qb topic; sed -i 's/+= 1/+= 11/' a.c; {BUILD}")
    return work


def verdict(work, command):
    return work.run(command, status=3).stdout


@pytest.mark.parametrize(
    "setting",
    [
        "echo '*.c -diff' >.gitattributes",
        "echo '*.c binary' >.git/info/attributes",
        "echo '*.c diff=x' >.gitattributes; git config diff.x.textconv true",
        "git config diff.external true",
        "git config diff.noprefix true",
        "git config diff.mnemonicPrefix true; git config color.ui always",
        "git config core.bigFileThreshold 1",
        "git config diff.orderFile missing; git config diff.context 9",
        "git config diff.relative true; mkdir below; cd below",
        "cp p main",
        "mkdir main",
        "printf '10%%\\rdone\\n\\0' >log.txt; git add log.txt",
        f"sed -i 's/$/\\r/' *.c; {BUILD}",
        f"git config diff.renames false; git mv m.c n.c; rm *.gcno; {BUILD}",
    ],
)
def test_gits_settings_and_other_files_do_not_change_the_verdict(edited, setting):
    assert verdict(edited, f"{setting}; {GATE} {edited} --diff main").endswith(UNTESTED + "  a.c: 3\n")


@pytest.mark.parametrize("save", ["tr '\\n' '\\r'", "sed 's/$/  /'", "sed '1s/^/\\xef\\xbb\\xbf/'"])
def test_how_a_diff_was_saved_does_not_matter(edited, save):
    assert verdict(edited, f"git diff | {save} | {GATE} --diff -").endswith(UNTESTED + "  a.c: 3\n")


def test_a_renamed_file_has_its_edits_and_a_copy_is_all_new(edited):
    edited.run(f"git mv a.c b.c; rm *.gcno; {BUILD}")
    for flags in "", "--no-prefix":
        assert verdict(edited, f"git diff {flags} main | {GATE} --diff -").endswith(UNTESTED + "  b.c: 3\n")
    copy = "git checkout -q main a.c; git diff -C --find-copies-harder main"
    assert "0 of 10" in verdict(edited, f"{copy} | {GATE} --diff -")


def test_a_diff_named_as_a_branch_is_ambiguous(edited):
    assert "both a file and a revision" in edited.fails(f"git diff >main; {GATE} --diff main")
    for name in "./main", "main^0":
        assert UNTESTED in verdict(edited, f"{GATE} --diff {name}")


@pytest.mark.parametrize("build", ["../build", "out"])
def test_the_place_of_the_build_does_not_change_the_verdict(work, build):
    work.write("project/a.c", long_function("a"))
    commit(work, "project")
    work.write(f"project/{build}/fetched/main.c", MAIN)
    commit(work, f"project/{build}/fetched")
    work.run(
        f"""cd project; sed -i 's/+= 1/+= 11/' a.c; git diff >../d; cd {build}
        gcc --coverage fetched/main.c {work}/project/a.c; ./a.out"""
    )
    for command in f"cd project; {GATE} {build}", f"cd project/{build}; {GATE}":
        for diff in "main", work / "d":
            assert UNTESTED in verdict(work, f"{command} --diff {diff}")


def test_a_change_in_a_submodule_counts(work):
    work.write("library/a.c", long_function("a"))
    work.write("app/m.c", MAIN)
    commit(work, "library")
    work.run(f"cd app; git init -q -b main; {GIT} submodule -q add ../library")
    commit(work, "app")
    work.run("cd app; sed -i 's/+= 1/+= 11/' library/a.c; gcc --coverage m.c library/a.c; ./a.out")
    assert verdict(work, f"cd app; {GATE} --diff main").endswith(UNTESTED + "  library/a.c: 3\n")


@pytest.mark.parametrize("flags", ["", "--no-prefix", "-U0", "--src-prefix=old/ --dst-prefix=c/"])
def test_changes_go_to_the_file_that_the_diff_names(work, flags):
    for name in "util.c", "c/util.c", "c/c/util.c":
        work.write(name, "static " + long_function("a"))
    work.write("c/m.c", MAIN)
    commit(work)
    gate = f"gcc -w --coverage c/m.c c/util.c; git diff {flags} | {GATE} --diff -"
    done = work.run(f"sed -i 's/+= 1/+= 11/' util.c c/c/util.c; {gate}")
    assert "0 of 0" in done.stdout and f"{work}/util.c: has changed, but no build" in done.stderr
    assert verdict(work, f"sed -i 's/+= 2/+= 22/' c/util.c; {gate}").endswith(UNTESTED + "  util.c: 4\n")


@pytest.mark.parametrize("lines, number", [("/* a\rb\rc */\n", 6), ("// a\r\r\n", 5)])
def test_a_carriage_return_moves_the_changed_lines_as_it_does_the_compilers(work, lines, number):
    work.write("a.c", lines + long_function("a"))
    commit(work)
    work.run("sed -i 's/+= 1/+= 11/' a.c; gcc --coverage -c a.c")
    assert verdict(work, f"{GATE} --diff main").endswith(f"{UNTESTED}  a.c: {number}\n")


@pytest.mark.parametrize(
    "diff, reason",
    [
        ("git diff -R", "does not have the diff's lines"),
        (f"git diff; sed -i '1i\\\\' a.c; {BUILD}", "does not have the diff's lines"),
        ("echo '*.c -diff' >.gitattributes; git diff", "is binary in the diff"),
        ("echo '*.c -diff' >.gitattributes; git diff --binary", "is binary in the diff"),
        ("mkdir old; cp m.c old; diff -ru old . || true", "0 of 10 changed lines"),
    ],
)
def test_a_diff_that_hides_the_changed_lines_fails_the_gate(edited, diff, reason):
    assert reason in edited.run(f"({diff}) >.git/d; {GATE} --diff .git/d", status=3).stderr


@pytest.mark.parametrize(
    "diff, reason",
    [
        ("diff -rn old . || true", "unified diff"),
        ("diff -ry old . || true", "unified diff"),
        ("git diff --stat", "unified diff"),
        ("git diff --color", "unified diff"),
        ("git diff | head -n 4", "cut short"),
        (f"{GIT} commit -qam a; git mv a.c b.c; {GIT} commit -qm b; git format-patch --stdout main", "a second time"),
        (f"{GIT} commit -qam a; echo >>a.c; {GIT} commit -qam b; git log -p main..", "a second time"),
    ],
)
def test_other_forms_of_diff_are_refused(edited, diff, reason):
    edited.run("mkdir old; git archive main | tar -xC old")
    assert reason in edited.fails(f"({diff}) >.git/d; {GATE} --diff .git/d")


@pytest.mark.parametrize("options", ["", "--root ."])
def test_the_diff_gate_fails_on_gccs_counts_from_before_the_change(edited, options):
    edited.run("git checkout -q a.c; " + BUILD + "; echo 'int b(void) { return 1; }' >>a.c; touch -d tomorrow a.c")
    assert "a.c is newer than its coverage data" in edited.run(f"{GATE} {options} --diff main", status=3).stderr
    edited.run(f"{GATE} {options} --diff main --allow-stale-counts; edgewise report --fail-under 1")


@needs_llvm
@pytest.mark.parametrize("change", ["echo '// more' >>a.c", "rm a.c"])
def test_a_file_that_is_left_out_as_stale_fails_every_gate(work, change):
    work.write("a.c", long_function("a"))
    work.write("m.c", MAIN)
    work.run(f"edgewise-cc --coverage a.c m.c; ./a.out; {change}")
    for gate in "--fail-under 90", "--fail-under-functions 90":
        assert f"the gate fails because {work}/a.c" in work.run(f"edgewise report {gate}", status=3).stderr
    work.run("edgewise report --fail-under 90 -x a.c; edgewise report --fail-under 90 --allow-stale-counts")


@needs_llvm
def test_changed_branches_are_gated(work):
    source = "int main(int n, char **v)\n{\n    switch (n) {\n    case 1:\n        n++;\n    }\n    return n - 2;\n}\n"
    work.write("a.c", source)
    commit(work)
    work.write("a.c", source.replace("    case 1:", "    case 7:\n    case 1:").replace("n - 2", "n == 2 ? 0 : 1"))
    work.run("edgewise-cc --coverage a.c; ./a.out; edgewise report --diff main --fail-under-diff-branches 33")
    done = work.run("edgewise report --diff main --fail-under-diff-branches 34", status=3)
    assert "changed branches that were taken: 1 of 3 (33.3%); the others are on:\n  a.c: 3, 8\n" in done.stdout
    assert "1 of 3 changed branches" in done.stderr
    work.run("edgewise report --fail-under-diff-branches 34", status=2)


def test_a_baseline_shows_gains_and_losses(work):
    work.write("a.c", "int main(int n, char **v)\n{\n    if (n > 1)\n        return 0;\n    return 0 * n;\n}\n")
    work.run("gcc --coverage a.c; ./a.out; edgewise report -f lcov -o old.info; rm *.gcda; ./a.out more")
    assert work.out("edgewise report --baseline old.info").endswith(
        "lines that gained coverage: 1\n  a.c: 4\nlines that lost coverage: 1\n  a.c: 5\n"
    )


SIDES = """volatile int sink;
int main(int n, char **v)
{
    if (TEST)
        FIRST;
    else
        sink = 2;
    return 0;
}
"""


@pytest.mark.parametrize(
    "builds",
    [
        ["gcc -O0", "gcc -O2"],
        ["gcc", "clang-14"],
        pytest.param(["gcc", "edgewise-cc"], marks=needs_llvm),
        pytest.param(["clang-14 -O2", "edgewise-cc", "gcc -O2"], marks=needs_llvm),
    ],
)
@pytest.mark.parametrize("test, first", [("!v[0]", "sink = 1"), ("n < 5", "n++")])
def test_builds_that_take_one_side_never_add_up_to_both(work, builds, test, first):
    work.write("a.c", SIDES.replace("TEST", test).replace("FIRST", first))
    for number, cc in enumerate(builds):
        work.run(f"mkdir {number}; cd {number}; {cc} --coverage ../a.c; ./a.out")
    taken = work.lcov()["a.c"]["branches"][4]
    assert 2 * taken.count(0) == len(taken)


def test_builds_of_one_shape_add_up(work):
    work.write("a.c", SIDES.replace("TEST", "n > 1").replace("FIRST", "sink = 1"))
    work.run("mkdir a b; (cd a; gcc --coverage ../a.c; ./a.out); cd b; gcc-11 --coverage ../a.c; ./a.out more")
    assert work.lcov()["a.c"]["branches"] == {4: [1, 1]}
