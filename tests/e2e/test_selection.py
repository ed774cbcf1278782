"""`edgewise tests --diff`. The oracle builds each edit with gcc, and sees whose output differs."""

import pytest
from conftest import TESTS, Workspace, needs_llvm

pytestmark = needs_llvm
C_TESTS = """classify:-1 classify:0 classify:7 classify:8 classify:200 choose:1 choose:2 choose:3 choose:4 limited:-1
    limited:1 size_of coloured:0 coloured:1 coloured:2 counted:0 counted:1 jump:0 jump:1 featured:0 featured:1 listed:1
    doubled:2 plain:1 where data""".split()
ALL = "all"
COMMIT = "git -c user.name=n -c user.email=e commit -qam sources"
RUN = f'for t in {" ".join(C_TESTS)}; do echo $t $(EDGEWISE_TEST=$t build/p ${{t/:/ }}); done'
BUILD = "gcc -c plain.c -o build/plain.o; edgewise-cc --coverage main.c shapes.c tables.c build/plain.o -o build/p"
ORACLES = {"c": "gcc -w *.c -o build/p; " + RUN, "cxx": f"g++ -w -I{TESTS.parent}/runtime main.cpp -o build/p; build/p"}


def record(work, language, prepare="", flags=""):
    work.run(f"cp -r {TESTS}/impact/{language}/. .; {prepare}\ngit init -q; git add .; {COMMIT}; mkdir build")
    build = (
        f"{BUILD} {flags}; {RUN}"
        if language == "c"
        else f"edgewise-c++ --coverage {flags} main.cpp -o build/p; build/p"
    )
    return outputs(work.out(build))


def outputs(text):
    return dict(line.partition(" ")[::2] for line in text.splitlines())


def edit(work, name, old, new):
    text = (work / name).read_text()
    assert text.count(old) == 1
    work.write(name, text.replace(old, new))


def select(work, options="HEAD"):
    done = work.run(f"edgewise tests --diff {options}")
    return set(done.stdout.split()), done.stderr


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    made = {language: Workspace(tmp_path_factory.mktemp(language)) for language in ORACLES}
    return {language: (work, record(work, language)) for language, work in made.items()}


def of(function):
    return " ".join(test for test in C_TESTS if test.startswith(function))


# The file, what is replaced, by what, and the tests that are then chosen. Each edit breaks some test.
EDITS = {
    "statement": ("shapes.c", "return -1;", "return -2;", "classify:-1"),
    "statement within a line": ("shapes.c", "{ return 0; }", "{ return 1; }", "classify:0"),
    "condition": ("shapes.c", "n > 100", "n > 7", "classify:7 classify:8 classify:200"),
    "local type": ("shapes.c", "int half = n / 2", "char half = n", "classify:200"),
    "added at a block's end": ("shapes.c", "n = half;", "n = half; n++;", "classify:200"),
    "added else": ("shapes.c", "NOTE(n);", "NOTE(n); else n = 0;", "classify:7 classify:8 classify:200"),
    "second statement under an if": ("shapes.c", "return -1;", "n++; return -1;", of("classify")),
    "macro of two statements": ("shapes.h", "n += 1", "n += 1; n++", "classify:7 classify:8 classify:200"),
    "moved brace": ("shapes.c", "{ return 0; }", "{ } return 0;", "classify:0 classify:7 classify:8 classify:200"),
    "within a case": ("shapes.c", "result = 10", "result = 11", "choose:1"),
    "lost break": ("shapes.c", "10;\n        break;", "10;\n", of("choose")),
    "new case": ("shapes.c", "case 1:", "case 1: case 4:", of("choose")),
    "changed case": ("shapes.c", "case 1:", "case 4:", of("choose")),
    "case in a macro": ("shapes.c", "ON(2)", "ON(4)", of("choose")),
    "moved label": ("shapes.c", "    n *= 2;\nout:", "out:\n    n *= 2;", of("jump")),
    "static that is jumped over": ("shapes.c", "start = 5", "start = 6", of("counted")),
    "directive in a body": ("shapes.c", "#if FEATURE", "#if !FEATURE", of("featured")),
    "macro in a directive": ("shapes.h", "FEATURE 1", "FEATURE 0", of("featured")),
    "macro within a macro": ("shapes.h", "LIMIT 10", "LIMIT 11", "limited:1"),
    "macro across a comment": ("shapes.h", "LIMIT 10", "LIMIT 10 /*\n*/ + 1", "limited:1"),
    "pasted macro": ("shapes.h", "COLOUR_RED 1", "COLOUR_RED 2", "coloured:0"),
    "macro pasted from arguments": ("shapes.h", "SIZE_BIG 8", "SIZE_BIG 9", "coloured:1"),
    "variable": ("shapes.c", "offset = 3", "offset = 4", "limited:-1"),
    "table without code": ("tables.c", "1, 4", "1, 5", ALL),
    "pointer to a table": ("shapes.c", "= squares", "= squares + 1", "coloured:2"),
    "included values": ("primes.inc", "5", "6", ALL),
    "type": ("shapes.h", "char x, y", "int x, y", ALL),
    "inline function": ("shapes.h", "2 * n", "3 * n", "doubled:2"),
    "heading": ("shapes.h", "int doubled(int n)", "_Bool doubled(int n)", None),
    "comment that moves a line number": ("shapes.c", "/* negative */", "/* negative\n */", "where"),
    "function of the C library": ("shapes.c", "int where", "int atoi(const char *s) { return 1; } int where", ALL),
    "constructor": ("shapes.c", "int where", "__attribute__((constructor)) void f() { offset++; } int where", ALL),
    "code without counts": ("plain.c", "- 1", "- 2", ALL),
    "header of code without counts": ("plain.h", "n + STEP", "n - STEP", ALL),
    "macro of code without counts": ("plain.h", "STEP 4", "STEP 5", ALL),
    "data": ("data.txt", "7", "8", ALL),
    "template": ("shapes.hpp", "return b;", "return a;", "by_int"),
    "specialization": (
        "shapes.hpp",
        "constexpr int",
        "template <> char larger(char, char) { return 0; } constexpr int",
        ALL,
    ),
    "constexpr": ("shapes.hpp", "side * side", "side + side", "array"),
    "new overload": (
        "shapes.hpp",
        "inline int kind",
        "inline int kind(int) { return 2; } inline int kind",
        "overloaded",
    ),
    "default argument": ("shapes.hpp", "factor = 2", "factor = 3", "defaulted"),
    "new override": ("shapes.hpp", "int side, mass;", "int side, mass; int sides() const { return 4; }", ALL),
    "method": ("shapes.hpp", "return side;", "return 3;", "corners"),
    "member initializer": ("shapes.hpp", "side{4}", "side{5}", ALL),
    "operator": ("shapes.hpp", "a.side == b", "a.side != b", "equal"),
    "object with a constructor": ("main.cpp", "registrar(3)", "registrar(4)", ALL),
    "code before the first test": ("main.cpp", "registered += n", "registered -= n", None),
    "static set up on first use": ("main.cpp", "return 11", "return 12", "lookup1 lookup2 derived1 derived2"),
    "operator within a static": ("main.cpp", "a.bits | b.bits", "a.bits & b.bits", "joined mask1 mask2"),
    "global set up on first use": ("main.cpp", "cache = 13", "cache = 14", "cached1 cached2"),
    "lambda": ("main.cpp", "m + 100", "m + 101", "zero lambda thrown"),
    "handler": ("main.cpp", "return -5", "return -6", "thrown"),
    "type that is caught": (
        "main.cpp",
        "catch (int) {",
        "catch (long) { return 1; } catch (int) { return 2;",
        "zero lambda thrown",
    ),
    "comment in a raw string": ("main.cpp", "/* b */", "/* c */", "text"),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_needs_the_tests_that_it_breaks(projects, name):
    file, old, new, expected = EDITS[name]
    language = "cxx" if file.endswith("pp") else "c"
    work, before = projects[language]
    work.run("git checkout -q .")
    edit(work, file, old, new)
    chosen, reasons = select(work)
    after = outputs(work.out(ORACLES[language]))
    broken = {test for test in before if before[test] != after.get(test)}
    assert broken and broken <= chosen
    assert ("all tests: " in reasons) == (expected == ALL), reasons
    assert expected is None or chosen == set(before if expected == ALL else expected.split())


@pytest.mark.parametrize(
    "file, old, new",
    [
        ("shapes.c", "/* negative */", "// less than 0"),
        ("shapes.h", "#define LIMIT", "/* The most. */\n\n#define LIMIT"),
        ("shapes.c", "    return offset", "\treturn   offset"),
        ("shapes.c", "return WHERE();\n}", "return WHERE();\n}\nstatic int unused(void) { return 1; }"),
    ],
)
def test_an_edit_without_effect_needs_no_test(projects, file, old, new):
    work, _ = projects["c"]
    work.run("git checkout -q .")
    edit(work, file, old, new)
    assert select(work)[0] == set()


def test_files_that_come_and_go(work):
    everything = set(record(work, "c"))
    for script, reason in [
        ("touch 'new file.txt'", "new file.txt: is new and untracked"),
        ("touch more.h; git add more.h", "more.h: was added"),
        ("rm data.txt", "data.txt: was deleted"),
        ("git mv shapes.c forms.c", "shapes.c: was deleted"),
        ("chmod +x data.txt", "data.txt: changed"),
    ]:
        work.run(script)
        chosen, reasons = select(work)
        assert chosen == everything and reason in reasons
        work.run("git reset -q --hard; rm -f new*")
    work.run(
        'mkdir docs; touch docs/a.md; echo 8 > data.txt; printf \'[tests]\\nignore = ["docs", "*.txt"]\' > edgewise.toml'
    )
    assert select(work)[0] == set()
    edit(work, "shapes.c", "return -1;", "return -2;")
    assert select(work, "HEAD --ignore '*'")[0] == {"classify:-1"}
    work.write("docs/all", "classify:-1\nchoose:1\nbrand-new\n")
    assert select(work, "HEAD --among docs/all")[0] == {"classify:-1", "brand-new"}
    assert "no such revision" in work.fails("edgewise tests --diff nowhere")


def test_records_of_other_sources_are_mapped_or_refused(work):
    everything = set(record(work, "c"))
    edit(work, "shapes.c", "return -1;", "return -2;")
    work.run(COMMIT)
    edit(work, "shapes.h", "LIMIT 10", "LIMIT 11")
    edit(work, "shapes.c", "result = 10", "result = 11")
    chosen, reasons = select(work)
    assert chosen == {"classify:-1", "choose:1", "limited:1"} and "some tests ran it as it was" in reasons
    work.run(f"{BUILD}; {RUN}")  # now the records are of the working tree
    assert select(work)[0] == {"choose:1", "limited:1"}
    edit(work, "shapes.c", "result = 11", "result = 12")
    assert "shapes.c: the tests ran a version that is not in HEAD" in work.fails("edgewise tests --diff HEAD")
    work.run(f"git checkout -q .; {BUILD}; {RUN}; echo 8 > data.txt; {COMMIT}")
    chosen, reasons = select(work)
    assert chosen == everything and "data.txt: changed after some tests ran" in reasons


def test_a_merged_profile_serves_a_fresh_clone_with_crlf_a_bom_and_latin_1(work):
    first = Workspace(work / "first place")
    first.path.mkdir()
    record(first, "c", r"sed -i '1s/^/\xef\xbb\xbf/; s/negative/n\xe9gatif/; s/$/\r/' shapes.[ch]", "-O2")
    first.run("edgewise merge . -o ../all.ewprof; git clone -q . '../second place'; rm -r $(ls)")
    second = Workspace(work / "second place")
    second.run("sed -i 's/return -1;/return -2;/; s/LIMIT 10/LIMIT 11/' shapes.[ch]")
    assert select(second, "HEAD ../all.ewprof")[0] == {"classify:-1", "limited:1"}


def test_a_script_that_exports_the_name_is_chosen_for_each_of_its_programs(work):
    record(work, "c")
    work.run("export EDGEWISE_TEST=script; build/p classify -1; build/p choose 1; true")
    edit(work, "shapes.c", "return -1;", "return -2;")
    assert select(work)[0] == {"classify:-1", "script"}
