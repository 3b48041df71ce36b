"""Reading, against pandas.read_csv, which only splits the same file into columns. Writing, against
release 1.0."""

import gzip
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from baseline import on_release, on_this_build
from timing import Result, best_times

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


WRITING = """
import tempfile, time, numpy as np, sskin
poses = np.random.default_rng(0).normal(0, 1e-3, (6, {frames}, 3)).cumsum(axis=1) + 0.25
take = sskin.Take(np.arange({frames}) / 120, dict(zip("abcdef", poses.round({digits}))))
times = []
with tempfile.TemporaryDirectory() as folder:
    for round in range(5):
        start = time.process_time()
        take.write(f"{{folder}}/{{round}}.csv")
        times.append(time.process_time() - start)
print(min(times))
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


def write_vicon(path, frames):
    head = [
        "Objects",
        str(RATE),
        "," + "".join(f",Global Angle {name}:{name},,,,," for name in NAMES),
        "Frame,Sub Frame" + ",RX,RY,RZ,TX,TY,TZ" * len(NAMES),
        "," + ",rad,rad,rad,mm,mm,mm" * len(NAMES),
    ]
    rows = np.column_stack([np.arange(frames), np.zeros(frames), walks(frames, 6 * len(NAMES))])
    np.savetxt(path, rows, "%.6g", ",", header="\n".join(head), comments="")
    return path


def write_trials(path, rows):
    table = np.column_stack([np.arange(rows) % 7 / 100 + 0.01, 1e-3 * walks(rows, 2)])
    np.savetxt(path, table, "%.2f,%.17g,%.17g", header="ring_mass,v_par,v_perp", comments="")
    return path


def packed(path):
    path.with_suffix(".gz").write_bytes(gzip.compress(path.read_bytes(), 1))
    return path.with_suffix(".gz")


def compared(work, ours, theirs, at_least=None):
    detail = f"{ours * 1e3:.1f} ms against {theirs * 1e3:.1f} ms"
    return Result(work, theirs / ours, at_least=at_least, detail=detail)


def against_pandas(work, path, skiprows=0, read=None):
    read = read or partial(sskin.read_take, frame_rate=RATE)
    times = best_times(partial(read, path), partial(pd.read_csv, path, skiprows=skiprows), rounds=5)
    return compared(f"read {work}, against pandas", *times, at_least=0.7)


def from_dataframe(path):
    frame, copy = pd.read_csv(path), path.with_name("copy.csv")

    def through_file():
        frame.to_csv(copy, index=False)
        sskin.read_take(copy)

    times = best_times(partial(sskin.read_take, frame), through_file, rounds=3)
    return compared("read a DataFrame, against to_csv and a file", *times, at_least=1)


def writing(frames, digits):
    code = WRITING.format(frames=frames, digits=digits)
    work = f"write {frames:,} frames of {digits} decimals, against 1.0"
    return compared(work, on_this_build(code), on_release(code), at_least=10)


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
        yield against_pandas("200 frames", write_wide(path, 200, NAMES, 6))
        yield against_pandas("a wide take, 5 digits", write_wide(path, 14_401, NAMES, 5))
        yield against_pandas("the same, gzipped", packed(path))
        yield from_dataframe(path)
        yield against_pandas("a wide take, 17 digits", write_wide(path, 50_000, NAMES, 17))
        yield against_pandas("a trackpy table", write_long(path, 50_000))
        yield against_pandas("a Motive export", write_motive(path, 30_000), skiprows=6)
        yield against_pandas("a Vicon export", write_vicon(path, 30_000), skiprows=[0, 1, 2, 4])
        trials = write_trials(path, 100_000)
        yield against_pandas("100,000 trials", trials, read=sskin.read_drift_table)
        yield from growth(Path(name))

    yield writing(1_000, 17)
    yield writing(30_000, 17)
    yield writing(30_000, 6)
