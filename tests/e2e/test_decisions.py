"""Every count of generated programs, against the trace that a twin of each program prints."""

import json
import os
from collections import Counter

import decisions
import pytest
from conftest import needs_llvm

pytestmark = needs_llvm
SEEDS = range(int(os.environ.get("EDGEWISE_SEEDS", 6)))
RUNS = "for run in 1 2 3 4 5 6; do {} $run || true; done 2>/dev/null"


def check_lines(program, trace, file):
    """A line's count is that of its most frequent part."""
    known = {*program.starts, *program.braces, *(place for each in program.decisions for place in each.places)}
    lines = {line["line"]: line["count"] for line in file["lines"]}
    for number, _ in program.starts:
        assert lines[number] == max(trace.reached[place] for place in known if place[0] == number), number
    for line, column, _, _, count in file["regions"]:
        assert (line, column) not in known or count == trace.reached[line, column], (line, column)


def check_outcomes(program, trace, file):
    """Code that cannot run may have no branches."""
    found = {
        (line["line"], outcome["column"], outcome["name"]): count
        for line in file["lines"]
        for outcome, count in zip(line.get("outcomes", []), line.get("branches", []), strict=True)
    }
    expected = {
        (*place, side): trace.outcomes[(*place, side)]
        for decision in program.decisions
        for place in decision.places
        for side in ("true", "false")
    }
    for line, cases in program.switches.items():
        expected |= {(line, 1, f"case {case}"): trace.switched[line][case] for case in cases}
        expected[line, 1, "default"] = sum(n for value, n in trace.switched[line].items() if value not in cases)
    reached = {line for line, _ in +trace.reached}
    assert found == {key: count for key, count in expected.items() if key in found or key[0] in reached}


def check_conditions(program, trace, file):
    found = {}
    for line in file["lines"]:
        for number in {condition["decision"] for condition in line.get("conditions", [])}:
            conditions = [condition for condition in line["conditions"] if condition["decision"] == number]
            vectors = {
                (v["values"], v["result"]): v["count"] for v in line.get("vectors", []) if v["decision"] == number
            }
            found[tuple((c["line"], c["column"]) for c in conditions)] = conditions, vectors
    compound = [
        decision
        for decision in program.decisions
        if len(decision.places) > 1 and (tuple(decision.places) in found or trace.reached[decision.places[0]])
    ]
    assert set(found) == {tuple(decision.places) for decision in compound}
    for decision in compound:
        conditions, vectors = found[tuple(decision.places)]
        assert Counter(vectors) == trace.vectors[decision.places[0]], decision
        for k, condition in enumerate(conditions):
            assert condition["true"] == decisions.is_shown(list(vectors), k) == (not condition["needs"])
            needed = [(vector["values"], vector["result"]) for vector in condition["needs"]]
            assert all(decision.evaluate(values) == (result, values) for values, result in needed)
            assert decisions.is_shown([*vectors, *needed], k)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("suffix", ["c", "cpp"])
def test_every_count_is_that_of_the_trace(work, suffix, seed):
    program, trace = decisions.Program(seed, suffix == "cpp"), decisions.Trace()
    compiler = "edgewise-c++ -w" if program.cxx else "edgewise-cc -w"
    for name, text in ("support", decisions.SUPPORT), ("plain", program.plain), ("traced", program.traced):
        work.write(f"{name}.{suffix}", text)
    work.run(f"{compiler} -c support.{suffix}; {compiler} traced.{suffix} support.o -o traced")
    trace.add(work.out(RUNS.format("./traced")))
    assert trace.outcomes
    for flags in ["-O0", "-O2 -fcoverage-mcdc"] if seed % 2 else ["-O2", "-O0 -fcondition-coverage"]:
        work.run(f"rm -rf edgewise-profiles; {compiler} --coverage {flags} plain.{suffix} support.o -o plain")
        work.run(RUNS.format("./plain"))
        (file,) = json.loads(work.out("edgewise report -f json"))["files"]
        check_lines(program, trace, file)
        check_outcomes(program, trace, file)
        if "-f" in flags:
            check_conditions(program, trace, file)
