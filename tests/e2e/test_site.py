"""The HTML report, in headless Chromium and Firefox, from files and from a server."""

import contextlib
import json
import re
import xml.etree.ElementTree as xml

import browsers
import pytest
from browsers import CONTROL, ENTER, ESCAPE, TAB
from conftest import BIN, Workspace, needs_llvm

NASTY = "<img src=x onerror=alert(1)>&'.c"
STRICT = "default-src 'self'"
NO_SCRIPTS = "sandbox allow-same-origin; default-src 'none'; img-src 'self'; style-src 'self'"  # as Jenkins has it
NAMES = "#list tbody th"
TARGET = "document.querySelector(':target')?.dataset.n"
LONG_LINES, MISSED, PARTLY, HOT = 3000, (5, 216, 217, 2500), 4, {1200: 123456789012, 30: 5000}
SMALL = """int sign(int x)
{
    if (x > 0 && x < 9)
        return 1;

    if (!(x > 0))
        return -1;
    return x > 5 ? 2 :
        x - 3;
}
int main(int n, char **words)
{
\t/* é */ return sign(n - 1) + sign(9) > 5 && words[1][0] == '<';
}
"""


def record(work, name, counts, more=""):
    return f"SF:{work}/{name}\n{more}" + "".join(f"DA:{n},{c}\n" for n, c in counts.items()) + "end_of_record\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Line 216 has changed, line 2500 has lost coverage, and line 6 has gained it."""
    work = Workspace(tmp_path_factory.mktemp("site"))
    lines = ["" if n == 8 else f"    step_{n}();" for n in range(1, LONG_LINES + 1)]
    lines[9] += " // " + "long " * 60
    work.write("lib/long.c", "\n".join(lines) + "\n")
    work.write(NASTY, b"main() { } // </div></script><script>alert(1)</script> \xe9\n")
    work.write("lib/deep/worst.h", "a\nb\nc\n")
    counts = {n: HOT.get(n, int(n not in MISSED)) for n in range(1, LONG_LINES + 1) if n != 8}
    more = f"FN:1,<b>first\nFN:200,second\nFNDA:1,<b>first\nFNDA:1,second\nBRDA:{PARTLY},0,0,0\nBRDA:{PARTLY},0,1,1\n"
    more += "BRDA:1800,0,0,1\nBRDA:1800,0,1,1\n"
    others = record(work, NASTY, {1: 1}) + record(
        work, "lib/deep/worst.h", {1: 1, 2: 0, 3: 0}, "FN:2,idle\nFNDA:0,idle\n"
    )
    work.write("now.info", record(work, "lib/long.c", counts, more) + others)
    work.write("before.info", record(work, "lib/long.c", counts | {6: 0, 2500: 1}) + others)
    work.write(
        "d", "--- a/lib/long.c\n+++ b/lib/long.c\n@@ -215,2 +215,2 @@\n-a\n-b\n+    step_215();\n+    step_216();\n"
    )
    work.run("edgewise report now.info -f html -o site --diff d --baseline before.info")
    return work


@pytest.fixture(scope="module")
def addresses(project):
    with contextlib.ExitStack() as stack:
        found = {
            policy: stack.enter_context(browsers.served(project / "site", policy)) for policy in (STRICT, NO_SCRIPTS)
        }
        yield {"file": (project / "site").as_uri(), **found}


def page_of(site, name):
    return "files/" + next((site / "files").glob(f"{name}.*")).name


def is_in_view(selector):
    """Below the bar of tools, and within the window."""
    box = f"document.querySelector('{selector}').getBoundingClientRect()"
    bar = "document.querySelector('#tools').getBoundingClientRect()"
    return f"{box}.top >= {bar}.bottom && {box}.bottom <= innerHeight && {box}.right <= innerWidth"


def drawn(browser, selector, part):
    """A long page draws its gutter a moment after a line comes near."""
    lines = f"[...document.querySelectorAll('{selector}')]"
    browser.expect(f"{lines}.every((e) => getComputedStyle(e, '::{part}').content != 'none')")
    return browser.each(
        selector,
        f"getComputedStyle(e, '::{part}').content.replace(/attr\\(data-(\\w+)\\)/, (_, name) => e.dataset[name]).replace(/[\" ]/g, '')",
    )


def backgrounds(browser, selector):
    return browser.each(selector, "getComputedStyle(e).backgroundColor")


def check_lines_are_right(browser, site, long):
    browser.open(f"{site}/{long}#L216")
    browser.expect(is_in_view("#L216"))
    assert browser.each("#L216") == ["    step_216();"]
    assert drawn(browser, "#L216, #L217", "before") == ["+216", "217"]
    assert drawn(browser, "#L215, #L216", "after") == ["1", "0"]
    (red, green, _), (other_red, other_green, _) = (
        map(int, re.findall(r"\d+", colour)) for colour in backgrounds(browser, "#L215, #L216")
    )
    assert red < green and other_red > other_green
    browser.open(f"{site}/{long}#L2500")
    browser.expect(is_in_view("#L2500"))


def check_without_scripts(browser, site, long):
    check_lines_are_right(browser, site, long)
    assert browser.each("#next") == []
    browser.open(f"{site}/{long}")
    browser.click("#L4 button")
    assert browser.each(":popover-open p") == ["branch 1: never taken", "branch 2: taken once"]
    browser.open(f"{site}/index.html")
    assert browser.each(NAMES) == [NASTY, "lib/", "deep/", "worst.h", "long.c"]
    assert browser.each("#list tbody tr:nth-child(4) td")[:2] == ["2", "33.3%"]


def cells(browser, site, page):
    browser.open(f"{site}/{page}")
    return sorted(
        browser.each(
            "#list tbody tr",
            "[e.cells[0].className, ...[...e.cells].map((c) => c.matches('td') ? c.outerHTML : c.textContent)]",
        )
    )


def check_index(browser, site):
    browser.open(f"{site}/index.html")
    assert browser.each(NAMES) == ["lib/", "deep/", "worst.h", "long.c", NASTY]
    browser.click("[aria-expanded]")
    assert browser.each(NAMES) == ["lib/", NASTY]
    browser.click("thead th:nth-child(3) button")
    assert browser.each(NAMES) == ["lib/deep/worst.h", "lib/long.c", NASTY]
    browser.click("#folders")
    assert browser.each(NAMES) == ["lib/", NASTY]
    browser.click("thead th:nth-child(3) button")
    for pattern, found in ("LONG", ["lib/long.c"]), ("*.h", ["lib/deep/worst.h"]), ("i*.c", []):
        browser.press(ESCAPE + "/" + pattern)
        assert browser.each(NAMES) == found
    browser.press(ESCAPE + "/l?b/*.[ch]")
    browser.click("tbody a")
    browser.expect("document.title", "lib/long.c - coverage")
    for command in "Back", "Refresh":
        browser.send(command)
        browser.expect("document.querySelector('#filter')?.value", "l?b/*.[ch]")
        assert browser.each(NAMES) == ["lib/long.c", "lib/deep/worst.h"]


def check_other_views(browser, site):
    browser.open(f"{site}/functions.html")
    assert browser.each(NAMES) == ["second lib/long.c:200", "idle lib/deep/worst.h:2", "<b>first lib/long.c:1"]
    browser.press("/sec")
    assert browser.each("#list td") == ["3", "1", "99.9%", "100.0%"]
    browser.click("tbody a")
    browser.expect(TARGET, "200")
    browser.open(f"{site}/hot.html")
    assert browser.each(NAMES)[:2] == ["step_1200(); lib/long.c:1200", "step_30(); lib/long.c:30"]
    browser.open(f"{site}/changes.html")
    marked = [browser.each(f"section > .{mark}", "e.dataset.n") for mark in ("untested", "lost", "gained")]
    assert marked == [["216"], ["2500"], ["6"]]
    assert browser.each("article .totals b") == ["50.0%", "1", "1"]
    browser.open(f"{site}/index.html")
    browser.click("tbody tr:last-child a")
    browser.expect(
        "document.querySelector('#L1')?.textContent", "main() { } // </div></script><script>alert(1)</script> é"
    )


def check_stepping(browser, site, long):
    def press(key, line):
        browser.press(key)
        browser.expect(f"{TARGET} + ({is_in_view(':target')})", f"{line}true")

    browser.open(f"{site}/{long}")
    press("n", 216)
    browser.run("document.querySelector('#kind').value = 'uncovered'")
    for key, line in ("n", 2500), ("n", 4), ("n", 5), ("p", 4), ("p", 2500), ("h", 1200), ("h", 30):
        press(key, line)
    for key, line in ("n", 2500), ("p", 216):
        browser.run("document.querySelector('#L1000').scrollIntoView()")
        browser.expect(is_in_view("#L1000"))
        press(key, line)
    x, y = browser.value("[20, document.querySelector('#L220').getBoundingClientRect().top + 8]")
    browser.click_at(x, y)
    # Firefox rounds a position to a whole pixel.
    browser.expect(f"[{TARGET}, Math.abs(L220.getBoundingClientRect().top + 8 - {y}) < 2]", ["220", True])
    browser.click("[popovertarget=functions]")
    browser.click("#functions a")
    browser.expect(f"[{TARGET}, document.querySelector(':popover-open')]", ["1", None])


def check_habits(browser, site, long):
    browser.open(f"{site}/{long}#L1")
    browser.expect(TARGET, "1")
    browser.press(TAB + ENTER)
    browser.expect("document.querySelector(':popover-open')?.id", "N4")
    browser.press(ESCAPE)
    browser.expect("[document.querySelector(':popover-open'), scrollX]", [None, 0])
    browser.press(TAB)
    browser.expect(is_in_view("#L1800 :focus"))

    assert browser.value("find('step_2900(')")
    browser.run("getSelection().anchorNode.parentNode.scrollIntoView()")
    browser.expect(is_in_view("#L2900"))
    assert browser.value("String(getSelection())") == "step_2900("

    browser.open(f"{site}/{long}")
    browser.run("getSelection().setBaseAndExtent(L3.firstChild, 0, L9.firstChild, L9.firstChild.length)")
    browser.press("c", held=CONTROL)
    browser.run("tools.appendChild(document.createElement('textarea')).focus()")
    browser.press("v", held=CONTROL)
    copied = "\n".join("" if n == 8 else f"    step_{n}();" for n in range(3, 10))
    browser.expect("document.querySelector('textarea').value", copied)


# The least contrast, by WCAG's formula, of any text against what lies behind it.
LEAST_CONTRAST = """
const pen = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
function luminance(colour) {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
}
const behind = (e) => /, 0\\)$/.test(getComputedStyle(e).backgroundColor) ? behind(e.parentNode) : getComputedStyle(e).backgroundColor;
const all = document.querySelectorAll("header *, #tools *, #list *, :is(#L4, #L5, #L6, #L8, #L216, #L1200, #L2500), #L4 *");
return Math.min(...[...all].flatMap((e) => ["", "::before", "::after"].map((part) => {
    const ratio = luminance(getComputedStyle(e, part).color) / luminance(behind(e));
    return Math.max(ratio, 1 / ratio);
})));
"""


def check_themes(browser, site, long):
    for page, toggles in ("index.html", ["dark", "dark"]), (long, ["dark", "heat", "dark", "heat"]):
        browser.open(f"{site}/{page}")
        for toggle in toggles:
            before = backgrounds(browser, "body, #L5, #L30")
            browser.click(f"#{toggle}")
            changed = [a != b for a, b in zip(before, backgrounds(browser, "body, #L5, #L30"))]
            assert all(changed) if toggle == "dark" else changed == [False, False, True]
            assert browser.run(LEAST_CONTRAST) >= 4.5


def check_phone(browser, site, long):
    browser.resize(390, 700)
    for page in "index.html", "functions.html", "hot.html", "changes.html", f"{long}#L1200":
        browser.open(f"{site}/{page}")
        assert browser.value("innerWidth <= 500 && document.documentElement.scrollWidth <= innerWidth")
        assert page != "index.html" or browser.value(is_in_view("td.ratio"))
    browser.expect(is_in_view("#L1200"))
    assert drawn(browser, "#L1200", "after") == ["123G"]
    assert browser.value("parseFloat(getComputedStyle(L1200).paddingLeft)") <= 110


@pytest.fixture(scope="module")
def tested(tmp_path_factory):
    """The page of a source that named tests ran, or None without LLVM."""
    if not (BIN / "edgewise-cc").exists():
        return None
    work = Workspace(tmp_path_factory.mktemp("tested"))
    work.write("a.c", SMALL)
    work.run(
        r"""edgewise-cc --coverage a.c; EDGEWISE_TEST=$'</aside><img src=x>\xff"&' ./a.out 1
        for n in $(seq 100 204); do EDGEWISE_TEST=none$n ./a.out; done; edgewise report -f html -o site"""
    )
    return work / "site" / page_of(work / "site", "a.c")


def check_tests_of_lines(browser, page):
    nasty = '</aside><img src=x>\xff"&'
    browser.open(page.as_uri() + "#L4")
    browser.press("t")
    browser.expect("document.querySelector(':popover-open')?.textContent", f"Run by 1 test{nasty}")
    browser.press(ESCAPE)
    browser.click("#L3 .tests")
    assert browser.each(":popover-open p") == [nasty, *(f"none{n}" for n in range(100, 199))]
    assert browser.each(":popover-open h4") == ["Run by 106 tests", "and 6 more, which edgewise tests lists"]
    assert browser.each("#L5 .tests, .missed .tests, img") == []


@pytest.mark.parametrize("name", browsers.NAMES)
def test_in_a_browser(name, project, addresses, tested):
    """One test, since to start a browser costs more than all that is done in it."""
    long = page_of(project / "site", "long.c")
    with browsers.started(name) as browser:
        for site in addresses["file"], addresses[STRICT]:
            check_lines_are_right(browser, site, long)
            check_index(browser, site)
            check_stepping(browser, site, long)
        check_other_views(browser, addresses[STRICT])
        check_habits(browser, addresses[STRICT], long)
        check_themes(browser, addresses["file"], long)
        if tested:
            check_tests_of_lines(browser, tested)
        by_script = [cells(browser, addresses[STRICT], page) for page in ("index.html", "functions.html")]
        assert browser.send("Log") == []
        assert [cells(browser, addresses[NO_SCRIPTS], page) for page in ("index.html", "functions.html")] == by_script
        check_without_scripts(browser, addresses[NO_SCRIPTS], long)
        check_phone(browser, addresses["file"], long)


def test_the_site_needs_nothing_from_outside_or_inline(project):
    for path in (project / "site").rglob("*.*"):
        assert not re.search(rb"http|<style| style=|<script>", path.read_bytes()), path


def test_names_stay_text_in_other_formats(project):
    assert json.loads(project.out("edgewise report now.info -f json"))["files"][0]["name"] == NASTY
    assert (
        xml.fromstring(project.out("edgewise report now.info -f cobertura")).find(".//class").get("filename") == NASTY
    )


def test_a_second_report_replaces_the_first(work):
    work.write("a.c", "int main(void) { }")
    work.write("b.c", "void b(void) { }")
    work.run("gcc --coverage a.c b.c; edgewise report -f lcov -o a.info; edgewise report -f html --baseline a.info")
    assert "No line that was compared has" in (work / "coverage-html/changes.html").read_text()
    work.run("touch coverage-html/files/mine.html; edgewise report -f html -x b.c")
    assert sorted(path.name.split(".")[0] for path in (work / "coverage-html/files").iterdir()) == ["a", "mine"]
    assert not (work / "coverage-html/changes.html").exists()


def written(work, page, options=""):
    work.run(f"edgewise report -f html -o site {options}")
    return (work / "site" / (page if page.endswith(".html") else page_of(work / "site", page))).read_text()


def notices(page):
    return re.findall(r'<p class="notice">(.*?)</p>', page)


@needs_llvm
def test_a_file_that_is_left_out_is_named_beside_the_totals(work):
    work.write("app/a.c", "int main(void) { }\n")
    work.write("lib/poor.c", "void idle(void) { }\n")
    work.run("edgewise-cc --coverage */*.c; ./a.out; echo '// more' >>lib/poor.c")
    for page in "index.html", "functions.html":
        assert notices(written(work, page)) == ["lib/poor.c: has been edited since it ran, and is left out"]
    work.run("rm lib/poor.c")
    assert notices(written(work, "index.html")) == [f"{work}/lib/poor.c: was not found, and is left out"]


def test_counts_that_may_not_fit_their_source_come_with_a_notice(work):
    work.write("a.c", SMALL)
    work.run("gcc --coverage a.c; ./a.out; sed -i '1i // new' a.c; touch -d '1 minute' a.c")
    warning = "a.c: is newer than its coverage data, so its counts may be on the wrong lines"
    assert notices(written(work, "index.html")) == notices(written(work, "a.c")) == [warning]
    work.run("sed -i 3,9d a.c; touch -d '1 hour ago' a.c")
    assert "counts past the end" in notices(written(work, "a.c"))[0]
    work.run("rm a.c")
    page = written(work, "a.c")
    assert (
        notices(page) == ["a.c: was not found, so its counts have no source"] and 'data-n="13" data-count="1"' in page
    )


def test_a_change_that_was_not_measured_comes_with_a_notice(work):
    work.write("a.c", SMALL)
    work.write("new.c", "int x;\n")
    work.write("d", "--- /dev/null\n+++ b/new.c\n@@ -0,0 +1 @@\n+int x;\n")
    work.run("gcc --coverage a.c")
    expected = "new.c: has changed, but no build with coverage has code from it"
    assert notices(written(work, "changes.html", "--diff d")) == [expected]
    assert expected.replace(":", "\\:").replace(",", "\\,") in work.out("edgewise report -f markdown --diff d")


def notes(page, line):
    return re.split("<p[^>]*>", re.search(rf'<aside popover id="N{line}"[^>]*>(.*?)</aside>', page)[1])[1:]


def test_gccs_outcomes_say_where_they_lead(work):
    work.write("a.c", SMALL)
    work.run("gcc --coverage a.c; ./a.out")
    assert notes(written(work, "a.c"), 6) == ["branch 1, to line 7: taken once", "branch 2, to line 8: taken once"]


@needs_llvm
def test_a_line_shows_what_did_not_run_and_what_to_test(work):
    work.write(
        "a.c", SMALL + "#define PICK(x) ((x) ? 1 : 2)\nint f(int n)\n{\n    return n ? n +\n        1 : PICK(n);\n}\n"
    )
    work.write("b.c", "int f(int);\n__attribute__((constructor)) void start(void) { f(0); }\n")
    work.run("edgewise-cc --coverage -fcoverage-mcdc a.c b.c; ./a.out")
    page = written(work, "a.c").replace("&gt;", ">").replace("&lt;", "<")
    assert re.findall("<mark>(.*?)</mark>", page) == ["words[1][0] == '<'", "n +", "1"]
    assert notes(page, 6) == ["[!(x > 0)] true: taken once", "[!(x > 0)] false: taken once"]
    assert notes(page, 3)[2:4] == ["[x < 9] true: never taken", "[x < 9] false: taken once<h4>Conditions (MC/DC)</h4>"]
    assert 'data-hint="[x < 9] never true; MC/DC 0/2"' in page
    assert "to show it independent, test [x > 0] true, [x < 9] true" in notes(page, 3)[4]
    vectors = [re.sub("<td>", " ", row) for row in re.findall(r'<tr class="\w+">((?:<td>[\w-]+)+)', notes(page, 3)[5])]
    assert sorted(vectors) == [" F - F 1", " T F F 1", " T T T 0"]
    assert notes(page, 3)[-1] == "[x < 9] ran once"
    assert re.fullmatch(r"in PICK: 1 of \d never ran", notes(page, 19)[-1])
