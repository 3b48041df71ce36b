"""Reading and writing, against polars on one thread, which only splits or joins the columns."""

import gzip
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from timing import Result, best_times, race

import sskin

NAMES = ["ring", "robot1", "robot2", "robot3", "robot4", "robot5"]
RATE = 120

PEAK_GROWTH = """
import re, sys, sskin
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before = peak()
sskin.read_take(sys.argv[1])
print(peak() - before)
"""


def walks(frames, columns):
    return np.random.default_rng(0).normal(0, 1e-3, (frames, columns)).cumsum(axis=0) + 0.25


def write_wide(path, frames, names, digits):
    header = ["time", *(f"{name}_{field}" for name in names for field in ("x", "y", "heading"))]
    rows = np.column_stack([np.arange(frames) / RATE, walks(frames, 3 * len(names))])
    formats = ["%.6f"] + [f"%.{digits}g"] * 3 * len(names)
    np.savetxt(path, rows, formats, ",", header=",".join(header), comments="")
    return path


def write_long(path, frames):
    frame, particle = np.divmod(np.arange(frames * len(NAMES)), len(NAMES))
    rows = np.column_stack([walks(len(frame), 2), frame, particle])
    np.savetxt(path, rows, "%.17g,%.17g,%d,%d", header="y,x,frame,particle", comments="")
    return path


def write_motive(path, frames):
    head = [
        f"Format Version,1.23,Export Frame Rate,{RATE},Length Units,Meters",
        "",
        ",Type" + ",Rigid Body" * 7 * len(NAMES),
        ",Name" + "".join(f",{name}" * 7 for name in NAMES),
        ",ID" + ",1" * 7 * len(NAMES),
        "," + (",Rotation" * 4 + ",Position" * 3) * len(NAMES),
        "Frame,Time (Seconds)" + ",X,Y,Z,W,X,Y,Z" * len(NAMES),
    ]
    frame = np.arange(frames)
    rows = np.column_stack([frame, frame / RATE, walks(frames, 7 * len(NAMES))])
    formats = ["%d"] + ["%.6f"] * (rows.shape[1] - 1)
    np.savetxt(path, rows, formats, ",", header="\n".join(head), comments="")
    return path


def packed(path):
    path.with_suffix(".gz").write_bytes(gzip.compress(path.read_bytes(), 1))
    return path.with_suffix(".gz")


def reading(work, path, column, floor, **options):
    """`column` is the file's last x, which both must find."""

    def ours():
        return list(sskin.read_take(path, frame_rate=RATE).bodies.values())[-1][-1, 0] ** 2

    def peer():
        return pl.read_csv(path, **options)[-1, column] ** 2

    return race(f"Read {work}: polars", ours, peer, floor, rounds=3)


def writing(path, frames, digits, floor):
    poses = walks(frames, 3 * len(NAMES)).round(digits).reshape(frames, -1, 3).swapaxes(0, 1)
    take = sskin.Take(np.arange(frames) / RATE, dict(zip(NAMES, poses, strict=True)))
    take.write(path)
    table = pl.read_csv(path)

    work = f"Write {frames:,} frames of {digits} decimals: polars"
    return race(work, partial(take.write, path), partial(table.write_csv, path), floor, rtol=None)


def peak_megabytes(path):
    """What reading adds to the peak memory of a new process."""
    return int(subprocess.check_output([sys.executable, "-c", PEAK_GROWTH, path])) / 1024


def growth(folder):
    paths = [write_wide(folder / f"{n}.csv", n, NAMES[:1], 6) for n in (100_000, 1_000_000)]
    work = "from 100,000 to a million samples"
    small, large = best_times(*(partial(sskin.read_take, path) for path in paths))
    detail = f"{small * 1e3:.0f} to {large * 1e3:.0f} ms"
    yield Result(f"time to read, {work}", large / small, at_most=25, detail=detail)
    small, large = map(peak_megabytes, paths)
    detail = f"{small:.1f} to {large:.1f} MiB"
    yield Result(f"memory to read, {work}", large / small, at_most=11, detail=detail)


def results():
    with tempfile.TemporaryDirectory() as name:
        path = Path(name) / "take.csv"
        yield reading("a wide take, 5 digits", write_wide(path, 14_401, NAMES, 5), -3, 0.3)
        yield reading("the same, gzipped", packed(path), -3, 0.3)
        yield reading("a wide take, 17 digits", write_wide(path, 50_000, NAMES, 17), -3, 0.3)
        yield reading("a trackpy table", write_long(path, 50_000), 1, 0.2)
        yield reading("a Motive export", write_motive(path, 30_000), -3, 0.2, skip_lines=6)
        yield writing(path, 30_000, 17, 0.5)
        yield writing(path, 30_000, 6, 0.5)
        yield from growth(Path(name))
