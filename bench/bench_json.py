"""Our JSON writer beside a streaming library and one that builds a tree."""

from functools import partial

import debian
import measure
from builds import Setup

WRITERS = ("edgewise", "yajl", "jansson")


def run(setup: Setup) -> None:
    debian.install("libyajl-dev", "libjansson-dev")
    directory = setup.fresh("json-writers", "build")
    sources = [str(debian.ROOT / "bench/json_writers.c"), str(setup.bin.parent / "libedgewise.a")]
    measure.run(
        ["cc", "-O2", "-D_GNU_SOURCE", f"-I{debian.ROOT}", *sources, "-lutf8proc", "-lyajl", "-ljansson", "-lpthread"],
        directory,
    )
    if len({measure.run(["./a.out", name], directory).output for name in WRITERS}) != 1:
        raise RuntimeError("the JSON writers disagree")

    def seconds(name: str) -> float:
        return measure.run(measure.pinned(["sh", "-c", f"./a.out {name} >/dev/null"]), directory).cpu_s

    times = measure.lowest({name: partial(seconds, name) for name in WRITERS}, setup.rounds)
    rows = {name: [f"{time:.3f}", f"{time / times['edgewise']:.1f}"] for name, time in times.items()}
    measure.print_table("a million lines of JSON", ["seconds", "over the first row"], rows)
