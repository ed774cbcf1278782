"""How soon the largest pages of the HTML site show, and how soon they answer."""

import sys
from functools import partial
from pathlib import Path

import builds
import debian
import measure
import programs
from bench_coverage import KINDS
from builds import Setup

sys.path.insert(0, str(debian.ROOT / "tests" / "oracle"))
import browsers  # noqa: E402

LINES, FILES, FUNCTIONS_PER_FILE = 100_000, 10_000, 10
TIMES = """
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
return painted().then(async () => {
    const ready = performance.now(), filter = document.getElementById("filter");
    if (filter)
        Object.assign(filter, {value: "*1*"}).oninput();
    else
        document.getElementById("previous").click();
    await painted();
    const [first] = performance.getEntriesByName("first-contentful-paint");
    return [first?.startTime ?? ready, ready, performance.now() - ready];
});
"""


def record(path: Path, lines: int, functions: int) -> str:
    """Every line has code, and every fifth a branch."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"    total += weigh(items[{n}], limit);\n" for n in range(lines)))
    entries = [f"FN:{1 + n * lines // functions},f{n}\nFNDA:1,f{n}\n" for n in range(functions)]
    entries += [f"BRDA:{n},0,0,{n}\nBRDA:{n},0,1,{n % 3}\n" for n in range(1, lines, 5)]
    entries += [f"DA:{n},{n * (n % 7)}\n" for n in range(1, lines + 1)]
    return f"SF:{path}\n{''.join(entries)}end_of_record\n"


def write_sites(setup: Setup) -> dict[str, Path]:
    top = setup.fresh("site")
    (top / "long.info").write_text(record(top / "long.c", LINES, LINES // 50))
    wide = (record(top / f"folder{n // 100}" / f"file{n}.c", 20, FUNCTIONS_PER_FILE) for n in range(FILES))
    (top / "wide.info").write_text("".join(wide))
    program, (family, flags) = programs.duktape(setup.sources), KINDS["edgewise, MC/DC"]
    made = builds.build(setup, program, "edgewise MC/DC -O0", (family, ["-O0", *flags]), keep=True)
    made.run(program.brief or program.training)
    for name, data in ("long", top / "long.info"), ("wide", top / "wide.info"), ("duktape", made.directory):
        measure.run([setup.bin / "edgewise", "report", data, "-f", "html", "-o", name], top)
    return {
        "duktape.c, with MC/DC": next(top.glob("duktape/files/duktape.c.*")),
        f"{LINES:,} lines of code, {LINES // 5:,} with branches": next(top.glob("long/files/*")),
        f"index of {FILES:,} files": top / "wide/index.html",
        f"list of {FILES * FUNCTIONS_PER_FILE:,} functions": top / "wide/functions.html",
    }


def time_page(browser: browsers.Browser, page: Path) -> list[float]:
    browser.open(page.as_uri())
    return [milliseconds / 1000 for milliseconds in browser.run(TIMES)]


def time_pages(name: str, pages: dict[str, Path], rounds: int) -> None:
    rows = {}
    with browsers.started(name) as browser:
        for title, page in pages.items():
            times = zip(*map(partial(time_page, browser), [page] * rounds))
            rows[title] = [f"{page.stat().st_size / 1e6:.1f}", *(f"{min(each):.2f}" for each in times)]
    measure.print_table(f"{name}, seconds", ["MB", "first paint", "whole page", "Previous, or a filter"], rows)


def run(setup: Setup) -> None:
    debian.install("chromium", "chromium-driver", "firefox-esr", "python3-selenium")
    pages = write_sites(setup)
    for name in browsers.NAMES:
        time_pages(name, pages, setup.rounds)
