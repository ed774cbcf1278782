"""Whether `edgewise tests --diff` is safe, and how much time it saves: seeded mutations of real projects."""

import json
import statistics
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

import measure
import mutations
import suites
from builds import Setup

MUTATIONS = 200  # that compile and leave tests out; those that choose all tests come on top
SEED = 19


class Outcome(TypedDict):
    kind: str
    place: str
    compiles: bool
    saved: float  # the share of the tests' time that was left out
    is_caught: bool  # by the tests that were chosen
    is_missed: bool  # a test that was left out fails


class Trial:
    def __init__(self, setup: Setup, suite: suites.Suite) -> None:
        self.made = made = suites.checkout(setup, suite)
        self.edgewise = setup.bin / "edgewise"
        self.records = made.build.parent / "records.ewprof"
        self.setup = setup
        raw = setup.fresh("tests", suite.package, "raw")
        named = replace(made, suite=replace(suite, program=str(suites.add_hook(made)))) if suite.program else made
        self.times = named.times({"EDGEWISE_PROFILE_DIR": str(raw)})
        measure.run([self.edgewise, "merge", "-o", self.records, raw], made.build)

    def select(self) -> set[str]:
        ignored = [f"--ignore={pattern}" for pattern in self.made.suite.unbuilt]
        names = self.made.build.parent / "names"
        names.write_text("".join(f"{name}\n" for name in self.times))
        command: list[str | Path] = [self.edgewise, "tests", "--diff=HEAD", "--among", names, *ignored, self.records]
        return set(measure.run(command, self.made.source).output.splitlines())

    def judge(self, mutation: mutations.Mutation) -> Outcome:
        """The selection is made before the build. If it leaves nothing out, there is nothing to check."""
        source = mutations.read(mutation.path)
        line = source.count("\n", 0, mutation.start) + 1
        try:
            mutation.path.write_bytes(mutation.applied(source).encode("latin-1"))
            chosen = self.select()
            others = [name for name in self.times if name not in chosen]
            compiles = not others or self.made.make()
            profiles = self.setup.fresh("tests", self.made.suite.package, "raw")
            return Outcome(
                kind=mutation.kind,
                place=f"{mutation.path.name}:{line}: {source[mutation.start:mutation.end]!r} to {mutation.text!r}",
                compiles=compiles,
                saved=sum(self.times[name] for name in others) / sum(self.times.values()),
                is_missed=compiles and not self.made.passes(others, profiles),
                is_caught=compiles and bool(others) and not self.made.passes(sorted(chosen), profiles),
            )
        finally:
            mutation.path.write_bytes(source.encode("latin-1"))


def outcomes_of(setup: Setup, suite: suites.Suite) -> list[Outcome]:
    """Each is written down as it comes, for a look at the misses."""
    trial = Trial(setup, suite)
    paths = [path for pattern in suite.library for path in trial.made.source.glob(pattern)]
    outcomes: list[Outcome] = []
    with (trial.records.parent / "outcomes.jsonl").open("w") as log:
        for mutation in mutations.shuffled([path for path in paths if path.name not in suite.unbuilt], SEED):
            outcome = trial.judge(mutation)
            print(json.dumps(outcome), file=log, flush=True)
            outcomes += [outcome] * outcome["compiles"]
            if sum(outcome["saved"] > 0 for outcome in outcomes) == MUTATIONS:
                break
    return outcomes


def row(outcomes: list[Outcome]) -> list[str]:
    narrowed = [outcome for outcome in outcomes if outcome["saved"] > 0]
    counts = [outcomes, narrowed, [o for o in narrowed if o["is_caught"]], [o for o in narrowed if o["is_missed"]]]
    return [*(str(len(some)) for some in counts), f"{statistics.mean(outcome['saved'] for outcome in outcomes):.0%}"]


def print_outcomes(by_project: dict[str, list[Outcome]]) -> None:
    everything = [outcome for outcomes in by_project.values() for outcome in outcomes]
    rows = {name: row(outcomes) for name, outcomes in by_project.items()}
    rows |= {f"all: {kind}": row([o for o in everything if o["kind"] == kind]) for kind in mutations.KINDS}
    columns = ["mutations", "with tests left out", "of those, caught", "broke a test left out", "test time saved"]
    measure.print_table("Selection", columns, rows)
    if missed := [outcome["place"] for outcome in everything if outcome["is_missed"]]:
        raise RuntimeError("the selection missed a test that these break:\n" + "\n".join(missed))


def run(setup: Setup) -> None:
    print_outcomes({suite.package: outcomes_of(setup, suite) for suite in suites.SUITES})
