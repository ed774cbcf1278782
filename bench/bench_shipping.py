"""Real projects go from `edgewise pgo --tune` through their own install to a program that gcc builds."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import bench_tune
import debian
import inputs
import measure
from builds import Setup
from programs import WORKLOADS


@dataclass
class Project:
    """The commands run in a copy of the source. They may use $PREFIX, $TRAINING and $OTHER."""

    system: str
    package: str
    build: str
    train: str
    install: str
    consumer: str  # its source
    library: str
    arguments: str


PROJECTS = [
    Project(
        "autotools",
        "pcre2",
        '{ [ -f Makefile ] || ./configure --prefix="$PREFIX"; } && make clean && make -j2',
        "./pcre2grep -c -i '(\\w+)\\s+\\1|[a-z]+_\\w*\\(' \"$TRAINING\"",
        "make install",
        "src/pcre2demo.c",
        "pcre2-8",
        "-g '(\\d+)-(\\w+)' '12-ab 345-cd'",
    ),
    Project(
        "CMake",
        "cmark",
        'rm -rf out && cmake -B out -G Ninja -DCMARK_TESTS=OFF -DCMAKE_INSTALL_PREFIX="$PREFIX" && ninja -C out',
        "out/src/cmark $(yes test/spec.txt | head -n 20) >/dev/null",
        "cmake --install out",
        str(WORKLOADS / "run_cmark.c"),
        "cmark",
        "README.md 3",
    ),
    Project(
        "Meson",
        "lz4",
        'rm -rf out && meson setup out contrib/meson --prefix="$PREFIX" --libdir=lib -Ddefault_library=both '
        "-Dprograms=true -Dbuildtype=release && ninja -C out",
        'out/meson/programs/lz4 -9 -c "$TRAINING" | out/meson/programs/lz4 -d >/dev/null',
        "meson install -C out",
        str(WORKLOADS / "run_lz4.c"),
        "lz4",
        '"$OTHER" 1',
    ),
]


def ship(setup: Setup, project: Project) -> list[str]:
    directory = setup.fresh("shipping", project.package, "source")
    prefix = setup.fresh("shipping", project.package, "prefix")
    shutil.copytree(debian.source(setup.sources, project.package), directory, symlinks=True, dirs_exist_ok=True)
    env = {"TRAINING": inputs.corpus(setup.sources, "training"), "OTHER": inputs.corpus(setup.sources, "timed")}
    env["PREFIX"] = str(prefix)

    def shell(command: str) -> str:
        return measure.run(["sh", "-ec", command], directory, env).output

    def consume(*link: str | Path) -> str:
        measure.run(["gcc", "-O2", project.consumer, *link, "-o", "consumer"], directory)
        return shell(f"./consumer {project.arguments}")

    options = ["--tune", "--budget", "1m", "--build", project.build, "--train", project.train]
    printed = measure.run([setup.bin / "edgewise", "pgo", *options], directory, env).output
    shell(project.install)
    lib, include, name = prefix / "lib", f"-I{prefix / 'include'}", project.library
    expected = consume(f"-l{name}")
    if not expected or {consume(include, lib / f"lib{name}.{kind}", f"-Wl,-rpath,{lib}") for kind in ("a", "so")} != {
        expected
    }:
        raise RuntimeError(f"{project.package}: its consumer prints something else than with Debian's library")
    return [project.system, " ".join(bench_tune.kept_in(printed)) or "nothing", "as with Debian's library"]


def run(setup: Setup) -> None:
    debian.install("libtool", "cmake", "meson", "libpcre2-dev", "libcmark-dev", "liblz4-dev", *bench_tune.ALLOCATORS)
    rows = {project.package: ship(setup, project) for project in PROJECTS}
    measure.print_table("project", ["built by", "--tune kept", "output of gcc's consumers, static and shared"], rows)
