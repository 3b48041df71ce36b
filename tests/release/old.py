"""The programs and the manual of an old release, run on another release's library.

As a program, it records what they print on the library in the build folder given, with the sskin
package that goes with it. Later releases must print the same numbers.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
sys.path.append(str(TOP / "tests/python"))
from manual import run_page  # noqa: E402

COMMITS = {"1.0": "41e5c7b", "1.1": "26d508f"}
STORED = TOP / "tests/data/release-1.0"
PRINTED = TOP / "tests/data/release-1.1/printed.json.gz"

# What depends on the arena's mechanics may change with them, so only the rest is compared.
COMPARED_COMMANDS = [
    "fig6c",
    "fig6d --trials 100",
    "gait",
    "fit",
    "fit STORED/analyzed_trials.csv --free contact_fraction --drift 0.5e-3",
    "analyze",
    "analyze STORED/take.csv",
    "steer",
]
COMPARED_PAGES = ["doc/model.md", "doc/fitting.md", "doc/gait.md"]


def unpack(release, folder):
    """True if git has the release's source, which is then in `folder`."""
    command = f"git -C '{TOP}' archive {COMMITS[release]} | tar -x"
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True).returncode == 0


def compile_program(source, name, build):
    """Build a program from its own release's source and headers."""
    programs = next(source.glob("examples/**/common")).parent
    compiler = ["cc", "-std=c11", "-D_GNU_SOURCE", "-Iinclude", f"-I{programs}", "-Ilib"]

    if not (source / "common.o").exists():
        common = [*programs.glob("common/*.c")]
        if programs.name == "examples":  # in 1.0
            common += [source / f"lib/core/{part}.c" for part in ("csv_text", "number", "outfile")]
        else:
            scripts = "awk -f examples/programs/common/scripts.awk examples/programs/*/*.gp >gp.c"
            subprocess.run(scripts, shell=True, cwd=source, check=True)
            common.append("gp.c")
        subprocess.run([*compiler, "-r", *common, "-o", "common.o"], cwd=source, check=True)

    library = build / "lib/.libs"
    own = [*programs.glob(f"sskin-{name}.c"), *programs.glob(f"{name}/*.c"), "common.o"]
    link = [f"-L{library}", f"-Wl,-rpath,{library}", "-lsskin", "-lm"]
    if not (source / name).exists():
        subprocess.run([*compiler, *own, *link, "-o", name], cwd=source, check=True)
    return source / name


def run_program(source, command, build, folder, plot=True):
    """Its table. Its plot is plot.png in `folder`."""
    name, *arguments = command.split()
    arguments = [word.replace("STORED", str(STORED)) for word in arguments]
    return subprocess.run(
        [compile_program(source, name, build), *arguments, *["--plot=plot.png"] * plot],
        cwd=folder,
        env={"PATH": os.environ["PATH"]},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        timeout=300,
        check=True,
    ).stdout


def record(build, scratch):
    printed = {}
    for release in COMMITS:
        source = Path(tempfile.mkdtemp(dir=scratch))
        unpack(release, source)
        for command in COMPARED_COMMANDS:
            folder = tempfile.mkdtemp(dir=scratch)
            printed[f"{release} {command}"] = run_program(source, command, build, folder)
        for page in COMPARED_PAGES:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            printed[f"{release} {page}"] = run_page(source / page, source, build, folder)
    PRINTED.write_bytes(gzip.compress(json.dumps(printed).encode(), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        record(Path(sys.argv[1]).resolve(), temporary)
