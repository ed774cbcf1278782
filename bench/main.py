"""Measures Edgewise beside its peers, and prints the results as Markdown tables."""

import argparse
import sys
from pathlib import Path

import bench_ablation
import bench_agreement
import bench_coverage
import bench_inputs
import bench_json
import bench_mapping
import bench_merge
import bench_optimized
import bench_pgo
import bench_placement
import bench_projects
import bench_reports
import bench_runtime
import bench_sampled
import bench_scale
import bench_selection
import bench_self
import bench_servers
import bench_shipping
import bench_site
import bench_soundness
import bench_stale
import bench_tests
import bench_tune
from builds import Setup

SUITES = {
    "pgo": bench_pgo.run,
    "optimized": bench_optimized.run,
    "tune": bench_tune.run,
    "shipping": bench_shipping.run,
    "ablation": bench_ablation.run,
    "placement": bench_placement.run,
    "soundness": bench_soundness.run,
    "stale": bench_stale.run,
    "sampled": bench_sampled.run,
    "coverage": bench_coverage.run,
    "coverage-compiles": bench_coverage.run_compiles,
    "runtime": bench_runtime.run,
    "servers": bench_servers.run,
    "reports": bench_reports.run,
    "site": bench_site.run,
    "inputs": bench_inputs.run,
    "json": bench_json.run,
    "merge": bench_merge.run,
    "scale": bench_scale.run,
    "mapping": bench_mapping.run,
    "agreement": bench_agreement.run,
    "projects": bench_projects.run,
    "selection": bench_selection.run,
    "test-recording": bench_tests.run_recording,
    "test-queries": bench_tests.run_queries,
    "self": bench_self.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} (default: all)")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--work", type=Path, help="where to fetch and build (default: build/bench)")
    parser.add_argument("--rounds", type=int, default=7, help="how often to time each variant")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.suites if name not in SUITES]:
        parser.error(f"no suite named {unknown[0]}")
    build = arguments.build.resolve()
    setup = Setup(build / "bin", (arguments.work or build / "bench").resolve(), arguments.rounds)
    try:
        for name in arguments.suites or SUITES:
            SUITES[name](setup)
    except RuntimeError as error:
        sys.exit(f"bench/run: {error}")


if __name__ == "__main__":
    main()
