"""The formats for services, several outputs at once, edgewise.toml, and patterns."""

import hashlib
import json
import xml.etree.ElementTree as xml

import pytest

SOURCE = "int main(int n, char **v)\n{\n    if (n > 1)\n        return 0; /* never */\n    return n - 1;\n}\n"


@pytest.fixture
def project(work):
    work.write("src/a.c", SOURCE)
    work.write("src/tests/t.c", "int unused(void)\n{\n    return 1;\n}\n")
    work.run("git init -q; mkdir b; cd b; gcc --coverage ../src/a.c ../src/tests/t.c; ./a.out")
    return work


def test_sonarqube(project):
    file = xml.fromstring(project.out("edgewise report -f sonarqube"))[0]
    assert file.get("path") == "src/a.c"
    assert [list(line.attrib.values()) for line in file] == [
        ["1", "true"],
        ["3", "true", "2", "1"],
        ["4", "false"],
        ["5", "true"],
    ]


def test_coveralls(project):
    assert json.loads(project.out("edgewise report -f coveralls"))["source_files"][0] == {
        "name": "src/a.c",
        "source_digest": hashlib.md5(SOURCE.encode()).hexdigest(),
        "coverage": [1, None, 1, 0, 1, None],
        "branches": [3, 0, 0, 0, 3, 0, 1, 1],
    }


def test_markdown_has_the_change_and_the_worst_files_first(project):
    project.run("git add src/a.c; git diff --cached >d")
    text = project.out("edgewise report -f markdown --diff d")
    assert text.startswith("### Coverage: 50.0% of lines\n")
    assert "\n    changed lines that ran: 3 of 4 (75.0%); these did not:\n      a.c: 4\n" in text
    assert text.splitlines()[-3:] == [
        "| **total** | 50.0% (3/6) | 50.0% (1/2) | 50.0% (1/2) | |",
        "| tests/t.c | 0.0% (0/2) | - (0/0) | 0.0% (0/1) | 1-3 |",
        "| a.c | 75.0% (3/4) | 50.0% (1/2) | 100.0% (1/1) | 4 |",
    ]


def test_names_stay_text_and_markdown_fits_a_comment(work):
    names = ['<b>|*&".c', *(f"file{n}.c" for n in range(3000))]
    work.write("in.info", "".join(f"SF:{work}/{name}\nDA:1,0\nend_of_record\n" for name in names))
    text = work.out("edgewise report in.info -f markdown -f sonarqube -o s.xml -f coveralls -o c.json")
    assert r"| \<b\>\|\*\&\".c |" in text and len(text) < 65536 and "more files" in text
    assert xml.parse(work / "s.xml").getroot()[0].get("path") == names[0]
    assert json.loads((work / "c.json").read_text())["source_files"][0]["name"] == names[0]


def test_several_outputs_in_one_call(project):
    shown = project.out("edgewise report -f summary -f lcov -o a.info -o a.json -f json -f html -o site")
    assert shown == project.out("edgewise report") + "wrote site/index.html\n"
    for name, format in ("a.info", "lcov"), ("a.json", "json"):
        assert (project / name).read_text() == project.out(f"edgewise report -f {format}")
    for options in "-f lcov -f json", "-f lcov -o x -f json -o ./x":
        assert "two formats would go to" in project.run(f"edgewise report {options}", status=2).stderr


def test_the_projects_options_are_found_above_and_flags_win(project):
    project.write(
        "edgewise.toml",
        '\ufeff[report]\r\nexclude = ["tests"]\r\nfail-under = 75.5\r\nno-markers = true\r\n'
        'format = ["lcov", "json"]\r\noutput = ["a.info", "a.json"]\r\n',
    )
    assert "3 of 4 lines" in project.run("cd b; edgewise report", status=3).stderr
    assert (project / "a.info").read_text().count("SF:") == len(json.loads((project / "a.json").read_text())["files"])
    assert "t.c" not in project.out("cd b; edgewise report -f summary --fail-under 75")
    assert "t.c" in project.out("edgewise report -f summary -x a.c --fail-under=0")
    assert "t.c" in project.out("edgewise report --no-config")


@pytest.mark.parametrize(
    "text, status, message",
    [
        ("[report]\nexlude = 'a'", 1, "did you mean 'exclude'"),
        ("[report]\nspeaking-for = 'a'", 1, "unknown key"),
        ("[report]\nno-config = true", 1, "unknown key"),
        ("[reprot]\nexclude = 'a'", 1, "did you mean 'report'"),
        ("\nexclude = 'a'", 1, "in no table"),
        ("[report]\nexclude = true", 1, "takes a string"),
        ("[report]\nmangled = 'yes'", 1, "takes true or false"),
        ("[report]\nexclude = [", 1, "parsing"),
        ("[report]\nfail-under = 101", 2, "not a percentage"),
    ],
)
def test_a_fault_in_the_projects_options_is_named(work, text, status, message):
    work.write("edgewise.toml", text)
    said = work.run("edgewise report", status=status).stderr
    assert "edgewise.toml:2: " in said and message in said


def test_lines_are_left_out_by_a_regular_expression(project):
    done = project.run(r"edgewise report -x tests --exclude-lines '\* (never|rarely) \*/$' --fail-under 100")
    assert done.stderr == ""
    assert project.lcov("--no-markers --exclude-lines '^ *if'")["src/a.c"]["branches"] == {}
    assert "not a regular expression" in project.fails("edgewise report --exclude-lines '('")


@pytest.mark.parametrize("option", ["--include", "--exclude", "--exclude-macro", "--exclude-lines"])
def test_a_pattern_that_matches_nothing_is_named(project, option):
    said = project.run(f"edgewise report -i src -x tests {option} absent").stderr
    assert said.count("matches nothing") == 1 and f"{option} 'absent'" in said
