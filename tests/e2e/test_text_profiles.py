"""The text form of our profiles."""

import pytest
from conftest import TESTS, needs_llvm

BY_HAND = """edgewise-profile 2
# A comment.
function main
  block
    edge 1 count 90
    edge 2 count 10
  block calls puts
    edge 2
  block
end
"""


@needs_llvm
@pytest.mark.parametrize("flags", ["-O2 -fprofile-generate", "--coverage"])
def test_text_holds_all_of_a_profile(work, flags):
    work.copy("shapes.cpp")
    work.run(
        f"""mv shapes.cpp $'odd "n\\xe4me" #.cpp'; edgewise-c++ {flags} *.cpp; EDGEWISE_PROFILE_DIR=raw ./a.out
        edgewise merge raw -o direct; edgewise merge --text raw -o text; edgewise merge text -o back; cmp direct back"""
    )


@pytest.mark.parametrize(
    "golden",
    [path for path in sorted(TESTS.glob("golden/*/*.ewprof")) if path.stem != "tests"],
    ids=lambda path: path.parent.name,
)
def test_a_stored_profile_goes_through_text_unchanged(work, golden):
    work.run(
        f"edgewise merge {golden} -o direct; edgewise merge --text {golden} -o - | edgewise merge - -o back; cmp direct back"
    )


def test_text_says_that_it_leaves_out_the_records_of_tests(work):
    done = work.run(f"edgewise merge --text {TESTS}/golden/3/tests.ewprof -o text")
    assert "no place for the records of tests" in done.stderr
    assert work.out("edgewise show text") == work.out(f"edgewise show {TESTS}/golden/3/tests.ewprof")


@needs_llvm
def test_every_reader_takes_text(work):
    work.copy("machine.c")
    work.run(
        """edgewise-cc --coverage machine.c; EDGEWISE_PROFILE_DIR=raw ./a.out
        edgewise merge raw -o binary; edgewise merge --text raw -o text"""
    )
    for command in [
        "edgewise show --json {}",
        "edgewise report --format lcov {}",
        "edgewise overlap binary {}",
        "edgewise-cc -O2 -fprofile-use={} machine.c -S -o -",
        "edgewise export {} > /dev/null; cat *.gcda | od",
    ]:
        assert work.out(command.format("text")).replace("text", "binary") == work.out(command.format("binary")).replace(
            "text", "binary"
        )


@pytest.mark.parametrize(
    "text",
    [BY_HAND, "\ufeff" + BY_HAND.replace("\n", "\r\n"), "\n" + BY_HAND.replace("\n", " \t\n\n"), BY_HAND.strip()],
)
def test_counts_that_follow_from_others_may_be_left_out(work, text):
    work.write("p.ewtext", text)
    assert work.entries("main", "p.ewtext") == 100


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("count 90", "count many", "p:5: expected a whole number"),
        ("count 90", "count 99999999999999999999", "p:5: expected a"),
        ("block calls", "brick calls", "p:7: expected a keyword"),
        ("edge 1 ", "edge 7 ", "p:3: this function's blocks"),
        ("end\n", "", "cut short"),
        ("end\n", "end\nruns 1\n", "p:11: expected nothing after 'end'"),
        ("profile 2", "profile 9", "format 9 is newer"),
    ],
)
def test_a_fault_is_named_with_its_line(work, old, new, message):
    work.write("p", BY_HAND.replace(old, new))
    assert message in work.fails("edgewise merge p -o out")
    assert not (work / "out").exists()
