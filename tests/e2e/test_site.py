"""The HTML report, in headless Chromium."""

import json
import os
import shutil
import xml.etree.ElementTree as xml

import pytest
from conftest import needs_llvm
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

NASTY = "<img src=x onerror=alert(1)>&'.c"


@pytest.fixture
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "headless",
        "disable-gpu",
        "disable-quic",
        "no-first-run",
        "disable-background-networking",
        "disable-component-update",
        "disable-sync",
        *(["no-sandbox"] if os.getuid() == 0 else []),
    ):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        driver.implicitly_wait(10)
        yield driver
        assert driver.get_log("browser") == []


def texts(browser, selector):
    return [element.text for element in browser.find_elements(By.CSS_SELECTOR, selector)]


def test_the_site_can_be_explored_and_text_stays_text(work, browser):
    filler = "    v++;\n" * 500
    work.write(
        "lib/long.c",
        f"volatile int v;\nvoid run(void)\n{{\n    if (v)\n        v--;\n{filler}    if (!v)\n        v--;\n}}\n",
    )
    work.write(NASTY, b"void run(void);\nint main(void) { run(); } // </pre></script><script>alert(1)</script> \xe9\n")
    work.run("gcc --coverage *.c lib/long.c; ./a.out; edgewise report --format html -o site")
    assert json.loads(work.out("edgewise report -f json"))["files"][0]["name"] == NASTY
    assert xml.fromstring(work.out("edgewise report -f cobertura")).find(".//class").get("filename") == NASTY
    assert "http" not in "".join(path.read_text() for path in (work / "site").rglob("*.*"))

    browser.get((work / "site/index.html").as_uri())
    assert texts(browser, "td:first-child") == ["lib/", "long.c", NASTY]
    browser.find_element(By.XPATH, "//th/button[.='File']").click()
    assert texts(browser, "td:first-child") == [NASTY, "lib/", "long.c"]
    browser.find_element(By.CSS_SELECTOR, "[aria-expanded]").click()
    assert texts(browser, "td:first-child") == [NASTY, "lib/"]
    browser.find_element(By.LINK_TEXT, NASTY).click()
    assert texts(browser, "#L2 span")[0].endswith("</pre></script><script>alert(1)</script> é")

    browser.back()
    browser.find_element(By.TAG_NAME, "input").send_keys("LONG")
    assert texts(browser, "td:first-child") == ["lib/", "long.c"]
    browser.find_element(By.LINK_TEXT, "long.c").click()
    browser.find_element(By.CSS_SELECTOR, "#L4.partly b").click()
    assert texts(browser, "#outcomes") == ["Line 4\nbranch 1: never taken\nbranch 2: taken once"]
    for line in "5", "507", "5":
        browser.find_element(By.ID, "next").click()
        assert texts(browser, ".current.missed a") == [line]

    def background(selector):
        return browser.find_element(By.CSS_SELECTOR, selector).value_of_css_property("background-color")

    for button, selector in ("heat", "#L6"), ("dark", "body"):
        before = background(selector)
        browser.find_element(By.ID, button).click()
        assert background(selector) != before


def test_a_second_report_replaces_the_first(work):
    work.write("a.c", "int main(void) { }")
    work.write("b.c", "void b(void) { }")
    work.run(
        "gcc --coverage a.c b.c; edgewise report -f html; touch coverage-html/files/mine.html; edgewise report -f html -x b.c"
    )
    assert sorted(path.name.split(".")[0] for path in (work / "coverage-html/files").iterdir()) == ["a", "mine"]


@needs_llvm
def test_a_line_shows_what_did_not_run_and_what_to_test(work, browser):
    work.write("a.c", "int main(int n, char **words)\n{\n\t/* é */ return n > 5 && words[1][0] == '<';\n}\n")
    work.run("edgewise-cc --coverage -fcoverage-mcdc a.c; ./a.out; edgewise report -f html -o site")
    browser.get(next(work.path.glob("site/files/*")).as_uri())
    assert texts(browser, "mark") == ["words[1][0] == '<'"]
    page = browser.page_source
    assert "3:18 true" in page and "to show it independent" in page
