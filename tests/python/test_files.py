import csv
import gzip
import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

import sskin

pytestmark = pytest.mark.needs("files")

POSE = ["x", "y", "heading"]
SETTINGS = {
    "wide": {},
    "long": {"frame_rate": 120},
    "headerless": {
        "columns": ["clock", "time", *(f"{b}_{f}" for b in ("ring", "robot1") for f in POSE)],
        "scale": 5e-4,
    },
    "motive_euler": {},
    "motive_quaternion": {},
}


DATA = Path(__file__).parents[1] / "data"
with (DATA / "forms/expected.csv").open() as listing:
    EXPECTED = {row["file"]: row for row in csv.DictReader(listing)}

FILES = {f"takes/{form}.csv": settings for form, settings in SETTINGS.items()}
FILES |= {f"forms/{name}": json.loads(row["settings"]) for name, row in EXPECTED.items()}


@pytest.fixture
def read(tmp_path):
    """Read lines of text as a take."""

    def read_lines(*lines, **settings):
        (tmp_path / "take.csv").write_text("\n".join(lines) + "\n")
        return sskin.read_take(tmp_path / "take.csv", **settings)

    return read_lines


def assert_same(take, expected):
    assert_array_equal(take.time, expected.time)
    for part in ("bodies", "inactive", "joints"):
        assert list(getattr(take, part)) == list(getattr(expected, part))
        for name, values in getattr(expected, part).items():
            assert_array_equal(getattr(take, part)[name], values)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("delimiter", "mark", "quoting"),
    [(";", ",", csv.QUOTE_MINIMAL), ("\t", ",", csv.QUOTE_MINIMAL), (",", ".", csv.QUOTE_ALL)],
)
def test_a_spreadsheet_copy_reads_as_the_original(tmp_path, name, delimiter, mark, quoting):
    original, copy = DATA / name, tmp_path / "copy.csv"
    settings = dict(FILES[name])
    if isinstance(settings.get("columns"), dict):
        settings["columns"] = {k: v.replace(".", mark) for k, v in settings["columns"].items()}
    separator = {".csv": ",", ".tsv": "\t", ".txt": " "}[original.suffix]
    lines = original.read_text("utf-8-sig").splitlines()
    rows = [["Trial 3, second try"], [], *csv.reader(lines, delimiter=separator), []]
    with copy.open("w", encoding="utf-8-sig", newline="") as file:
        padded = (
            [cell.replace(".", mark) for cell in row + [""] * (40 - len(row))] for row in rows
        )
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(padded)
    assert_same(sskin.read_take(copy, **settings), sskin.read_take(original, **FILES[name]))


@pytest.mark.parametrize("form", SETTINGS)
def test_a_cut_in_the_last_row_is_refused_but_a_missing_line_end_is_not(data, tmp_path, form):
    original, path = data / "takes" / f"{form}.csv", tmp_path / "cut.csv"
    whole, text = sskin.read_take(original, **SETTINGS[form]), original.read_bytes().rstrip()
    for end in range(text.rindex(b"\n") + 2, text.rindex(b",") + 1):
        path.write_bytes(text[:end])
        with pytest.raises(sskin.InputError, match="cut off"):
            sskin.read_take(path, **SETTINGS[form])
    path.write_bytes(text)
    assert_same(sskin.read_take(path, **SETTINGS[form]), whole)


def test_a_written_take_reads_back_bit_for_bit(tmp_path):
    random = np.random.default_rng(0)
    names = ["=1+1", "'=a", "-b", 'say "hi", `x`;', "two\nlines", "a (mm)", "a_x", "A", "a", "#é"]
    values = random.normal(size=(len(names), 30, 3)) * 10.0 ** random.integers(-20, 20, (30, 3))
    values[:, 7] = np.nan
    flags = np.where(np.arange(30) == 3, np.nan, np.arange(30) % 2)
    time = random.random(30).cumsum()
    take = sskin.Take(
        time, dict(zip(names, values, strict=True)), {"A": flags}, {"a": values[0, :, :2]}
    )
    take.write(tmp_path / "take.csv")
    assert_same(sskin.read_take(tmp_path / "take.csv"), take)
    with (tmp_path / "take.csv").open(encoding="utf-8") as file:
        assert not any(label[0] in "=+-@" for label in next(csv.reader(file)))


@pytest.mark.parametrize("up", "yz")
@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX", "Quaternion"])
def test_motive_headings_agree_with_scipy(tmp_path, order, up):
    turns = Rotation.from_quat(np.random.default_rng(0).normal(size=(50, 4)))
    if order == "Quaternion":
        rotation = turns.as_quat()
    else:
        rotation = turns.as_euler(order, degrees=True)[:, [order.index(axis) for axis in "XYZ"]]
    count = rotation.shape[1]
    head = [
        f"Format Version,1.23,Rotation Type,{order},Length Units,Centimeters\n",
        ",Type" + ",Rigid Body" * (count + 3),
        ",Name" + ",a" * (count + 3),
        "," + ",Rotation" * count + ",Position" * 3,
        "Frame,Time," + ",".join("XYZW"[:count] + "XYZ"),
    ]
    rows = np.column_stack([range(50), range(50), rotation, np.tile([100, 200, 300], (50, 1))])
    np.savetxt(tmp_path / "a.csv", rows, delimiter=",", header="\n".join(head), comments="")
    pose = sskin.read_take(tmp_path / "a.csv", up=up).bodies["a"]
    x, y, z = turns.apply([1, 0, 0]).T
    assert_allclose(pose[:, 2], np.arctan2(y, x) if up == "z" else np.arctan2(z, -x), atol=1e-12)
    assert pose[0, :2].tolist() == ([1, 2] if up == "z" else [-1, 3])


def test_a_pipe_is_read(data, tmp_path):
    original, pipe = data / "takes" / "wide.csv", tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[original.read_bytes()], daemon=True).start()
    assert_same(sskin.read_take(pipe), sskin.read_take(original))


@pytest.mark.parametrize("name", ["take.csv", "take.csv.gz"])
def test_an_interrupted_write_keeps_the_old_file(tmp_path, name):
    path = tmp_path / name
    path.write_text("old")
    frames = 500_000
    take = sskin.Take(np.arange(frames) / 120, {"a": np.full((frames, 3), 1 / 3)})
    with sskin.progress(lambda done: 1 / 0), pytest.raises(ZeroDivisionError):
        take.write(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_bad_arguments_are_named(data):
    path = data / "takes" / "wide.csv"
    with pytest.raises(sskin.UnknownNameError, match="frame_rate"):
        sskin.read_take(path, framerate=1)
    with pytest.raises(sskin.InputError, match="comma"):
        sskin.read_take(path, columns=["time", "a,b_x"])
    with pytest.raises(OSError, match="absent"):
        sskin.read_take(data / "absent.csv")


def test_the_real_trial_has_a_step_of_exactly_one_120th(shared):
    path = shared / "trial" / "take.csv"
    take, table = sskin.read_take(path), np.genfromtxt(path, delimiter=",", names=True)
    assert_array_equal(take.time, np.arange(14401) / 120)
    assert list(take.bodies) == ["ring", *take.inactive]
    for name, pose in take.bodies.items():
        assert_array_equal(pose.T, [table[f"{name}_{field}"] for field in POSE])
    assert [flags.sum() for flags in take.inactive.values()] == [2306, 827, 7269, 3609, 5301]


def test_real_camera_tracks_keep_their_uneven_times(shared):
    path = shared / "camera" / "three_robots.csv"
    columns = ["clock", "time", *(f"{body}_{field}" for body in "abc" for field in POSE)]
    take, table = sskin.read_take(path, columns=columns, scale=0.5), np.loadtxt(path, delimiter=",")
    assert_array_equal(take.time, table[:, 1])
    assert_array_equal(np.hstack(list(take.bodies.values())), table[:, 2:] * ([0.5, 0.5, 1] * 3))


@pytest.mark.filterwarnings("ignore:the header states")
def test_real_motive_exports(shared):
    index = list(csv.DictReader((shared / "motive" / "index.csv").read_text().splitlines()))
    assert len(index) == 8
    for row in index:
        path = shared / "motive" / row["file"]
        if "markers only" in row["special"]:
            marker = sskin.read_take(path).bodies["Oak-D-Kamera:Marker 001"]
            assert_allclose(marker[0, :2], [0.92003639, 1.34137253])
            continue
        if not row["body"]:
            with pytest.raises(sskin.InputError, match="no rigid body"):
                sskin.read_take(path)
            continue
        take = sskin.read_take(path)
        assert "|".join(take.bodies) == row["rigid_bodies"]
        samples = np.column_stack([take.time, take.bodies[row["body"]]])
        lost = np.isnan(samples[:, 1:]).all(axis=1)
        assert len(samples) == int(row["frames"])
        if "frozen" in row["file"]:
            assert lost[:86].all()
            assert not lost[86]
            assert lost[-1]
            continue
        assert lost.sum() == int(row["blank_frames"])
        for end, sample in (("first", samples[~lost][0]), ("last", samples[~lost][-1])):
            time, *pose = (
                float(row[f"{end}_nonblank_{field}"])
                for field in ("t_s", "x_m", "y_m", "heading_rad")
            )
            assert_allclose(sample[0], time, rtol=0, atol=5e-7)
            assert_allclose(sample[1:3], pose[:2], rtol=0, atol=1e-9)
            # The index lists the heading without its half turn.
            assert_allclose(np.exp(1j * sample[3]), -np.exp(1j * pose[2]), rtol=0, atol=1e-9)


NAMES = [
    "_",
    "-",
    "_-_",
    "q",
    "t",
    "x",
    "id",
    "pos",
    "size",
    "body",
    "robot",
    "theta",
    "orientation",
    "a_q",
    "x3",
    "3",
    "mm",
    "a_mm",
    "nan",
    "linear",
    "a,b,c\n1",
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("names", [[name] for name in NAMES] + [NAMES], ids=repr)
def test_a_name_that_looks_like_a_label_reads_back(tmp_path, names):
    take = sskin.Take([0, 1], {name: [[0, 1, 2], [2, 3, 4]] for name in names})
    take.write(tmp_path / "take.csv")
    assert_same(sskin.read_take(tmp_path / "take.csv"), take)


def assert_expected(take, row):
    frame, pose = int(row["row"]), [float(row[field] or "nan") for field in POSE]
    assert_allclose(take.time[frame] - take.time[0], float(row["elapsed"]), atol=1e-5)
    assert_allclose(take.bodies[row["body"]][frame], pose, atol=1e-5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", EXPECTED)
def test_every_form_gives_its_sample_plain_and_gzipped(tmp_path, name):
    path, settings = DATA / "forms" / name, FILES[f"forms/{name}"]
    take = sskin.read_take(path, **settings)
    assert_expected(take, EXPECTED[name])

    (tmp_path / "packed").write_bytes(gzip.compress(path.read_bytes()))
    assert_same(sskin.read_take(tmp_path / "packed", **settings), take)


@pytest.mark.parametrize("name", [name for name in EXPECTED if "columns" in FILES[f"forms/{name}"]])
def test_an_unknown_layout_is_refused_and_no_meaning_is_guessed(name):
    with pytest.raises(sskin.InputError) as refusal:
        sskin.read_take(DATA / "forms" / name)
    assert 'columns="time,skip,NAME_x,NAME_y"' in str(refusal.value)

    first = (DATA / "forms" / name).read_text().partition(",")[0].replace("scorer", "coords")
    assert (f'headers are "{first}"' in str(refusal.value)) == (not first[0].isdigit())


NAMED = {"time (ns)": "stamp", "ring_x": "pose.x", "ring_y": "pose.y"}


@pytest.mark.filterwarnings("error")
def test_columns_by_header_go_by_name_and_not_by_place(read, run, tmp_path):
    take = read("pose.y,who,vel_x [m/s],stamp,pose.x", "2,a,9,0,1", "4,b,9,5e8,3", columns=NAMED)
    assert_same(take, sskin.Take([0, 0.5], {"ring": [[1, 2], [3, 4]]}))

    columns = ",".join(f"{name}={header}" for name, header in NAMED.items())
    table = run("sskin-analyze", "take.csv", "--columns", columns, "--checks=0", "--table=paths")
    assert [row["time"] for row in csv.DictReader(table.stdout.splitlines())] == ["0", "0.5"]


@pytest.mark.parametrize(
    ("header", "columns", "words"),
    [
        ("stamp,pose.x,pose.z", NAMED, 'no column has the header "pose.y".*"pose.z"'),
        ("a,b,c", NAMED, 'no header with the names.*"a", "b", "c"'),
        ("t,x,x", {"time": "t", "x": "x", "y": "x"}, "twice"),
        ("stamp,pose.x,pose.y,pose.x", NAMED, 'more than one column has the header "pose.x"'),
        ("t,u [px],v [px]", "time=t,x=u [px],y=v [px]", "set scale"),
        ("t,u [inch],v [inch]", "time=t,x=u [inch],y=v [inch]", '"inch" is not known'),
        ("t,u,v", {"t": "time", "u": "a_x", "v": "a_y"}, '"u" means nothing'),
        ("t,u,v", "time,a_x=u,a_y=v", "every item"),
    ],
)
def test_columns_that_do_not_fit_the_headers_are_refused(read, header, columns, words):
    with pytest.raises(sskin.InputError, match=words):
        read(header, ",".join("1" * len(header.split(","))), columns=columns)


@pytest.mark.parametrize(
    ("name", "words", "columns", "bodies"),
    [
        ("individuals.csv", r"column 2 \(individuals\)", "time,particle,x,y", ["a", "b"]),
        ("aruco_tvec.csv", r"column 2 \(id\)", "time,particle,x,y,-,-,-,-", ["3", "7"]),
    ],
)
def test_a_column_that_may_be_an_id_is_refused(name, words, columns, bodies):
    with pytest.raises(sskin.InputError, match=words):
        sskin.read_take(DATA / "slips" / name)
    assert list(sskin.read_take(DATA / "slips" / name, columns=columns, scale=1).bodies) == bodies


@pytest.mark.parametrize("turns", [[0] * 20 + [1] * 20, [0, 1, 2] * 14], ids=["after", "in turn"])
def test_an_id_is_told_from_a_count_by_the_leaps_of_the_body(read, turns):
    def rows(leap):
        return [f"{i / 10},{k},{i / 1000 + leap * k},0" for i, k in enumerate(turns)]

    with pytest.raises(sskin.InputError, match=r"column 2 \(fish\)"):
        read("time,fish,x,y", *rows(leap=0.1))
    if turns[1] == 0:
        assert list(read("time,led,x,y", *rows(leap=0)).bodies) == ["body"]


def test_a_velocity_is_no_body(read):
    with pytest.raises(
        sskin.InputError, match=r"twist.linear.x\): this may be a rate.*headers are"
    ):
        sskin.read_take(DATA / "forms/ros_odometry.csv", frame_rate=10)

    header, row = "time,a_x,a_y,a_vel_x,a_vel_y", "0,1,2,3,4"
    with pytest.raises(sskin.InputError, match=r"column 4 \(a_vel_x\)"):
        read(header, row)
    assert list(read(header, row, columns=header).bodies) == ["a", "a_vel"]


def test_headers_are_found_in_any_letter_case_unless_that_is_ambiguous(read):
    expected = sskin.Take([0], {"ring": [[1, 2]]})
    assert_same(read(" STAMP , Pose.X,pose.y ", "0,1,2", columns=NAMED), expected)
    assert_same(read("t,U,u", "0,2,1", columns="time = T, ring_x = u, ring_y = U"), expected)
    with pytest.raises(sskin.InputError, match='more than one column has the header "uv"'):
        read("t,Uv,uV,w", "0,1,2,3", columns="time=t,x=uv,y=w")
    with pytest.raises(sskin.InputError, match='no further column has the header "U"'):
        read("t,u,v", "0,1,2", columns="time=t,x=u,y=U")


def test_yaw_beside_pitch_and_roll_needs_a_unit():
    path = DATA / "slips/yaw_no_unit.tsv"
    named = {"time": "Time", "x": "X (mm)", "y": "Y (mm)"}
    for columns in (None, named | {"heading": "Yaw"}):
        with pytest.raises(sskin.InputError, match="degrees or radians"):
            sskin.read_take(path, columns=columns)
    take = sskin.read_take(path, columns=named | {"heading (deg)": "Yaw"})
    assert_allclose(take.bodies["body"][0], [0.12, 0.31, np.radians(5.4)])


def test_tiny_numbers_are_zero_and_the_nan_of_windows_is_missing(read):
    take = read("time,x,y", "0,1e-400,-1.5E-999", "1,-nan(ind),nan(ind)")
    assert_array_equal(take.bodies["body"][:, :2], [[0, 0], [np.nan, np.nan]])
    with pytest.raises(sskin.InputError, match="not a finite number"):
        read("time,x,y", "0,1e400,1")


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("takes/motive_euler.csv", "f,time,-,-,-,a_x,-,a_y,-,-,-,-,-,-"),
        ("forms/vicon_nexus.csv", "time,-,a_x,a_y,-,-,-,-"),
        ("forms/trackmate7.csv", "-,time,-,-,a_x,a_y,-,-,-,-"),
        ("forms/idtracker.csv", "time,a_x,a_y,-,-"),
    ],
)
def test_columns_win_over_any_header(name, columns):
    rows = csv.reader((DATA / name).read_text().splitlines())
    places = [columns.split(",").index(label) for label in ("a_x", "a_y")]
    numbers = [[row[i] for i in places] for row in rows if row and re.match(r"\d|ID\d", row[0])]
    take = sskin.read_take(DATA / name, columns=columns, scale=1)
    assert_array_equal(take.bodies["a"][:, :2], [list(map(float, xy)) for xy in numbers if xy[0]])


def test_columns_need_a_scale_where_they_hide_a_unit(read):
    assert list(read("time,a_x,a_y", "0,1,2", columns="time,b_x,b_y").bodies) == ["b"]
    with pytest.raises(sskin.InputError, match="set scale"):
        read("time,a_x (mm),a_y (mm)", "0,1,2", columns="time,b_x,b_y")


@pytest.mark.parametrize(
    "label",
    [
        "TrackID",
        "agent id",
        "Robot",
        "fish_id",
        "tagId",
        "ID",
        "name",
        "Track No",
        "robot_num",
        "bot",
    ],
)
def test_tracks_that_follow_one_another_stay_apart(read, label):
    take = read(f"time,{label},x,y", "0,3,1,1", "1,3,1,1", "2,4,5,5", "3,4,5,5")
    assert list(take.bodies) == ["3", "4"]


@pytest.mark.parametrize(
    ("header", "missed"),
    [
        ("time,x,y,phi", "phi"),
        ("time,x,y,label", "label"),
        ("time,x,y,thetaDeg", "thetaDeg"),
        ("time,x,y,rotZ", "rotZ"),
        ("time,x,y,x.1,y.1", "x.1"),
        ("time,x1,y1,x_ring,y_ring", "x_ring"),
        ("time,x,y,id", "id"),
        ("id,time,a_x,a_y", "id"),
        ("time,x,y,marker_no", "marker_no"),
        ("time,x,y,heading,theta", "theta"),
        ("time,x,y,particle,track", "track"),
        ("time,x,y,x2,y2", "x2"),
        ("time,a_x,a_y,a_haeding", "a_haeding"),
        ("time,a_x,a_y,a_heading,a_active", "a_active"),
        ("time,a_x,a_y,b_theta", "b_theta"),
        ("time,a_x,a_y,b_x,b_y,yaw", "yaw"),
    ],
)
def test_no_id_or_heading_is_dropped_in_silence(read, header, missed):
    rows = [",".join([str(i)] * len(header.split(","))) for i in range(3)]
    with pytest.warns(sskin.DataWarning, match=f'"{missed}"'):
        assert len(read(header, *rows).warnings) == 1


@pytest.mark.filterwarnings("error")
def test_the_other_columns_of_trackpy_raise_no_warning(read):
    read("frame,y,x,mass,size_x,size_y,ecc,ep,frame,particle", "0,1,2,3,4,5,6,7,0,0", frame_rate=1)


def test_rows_are_frames_even_where_they_are_lost(read):
    settings = {"columns": "a_x,a_y", "frame_rate": 10, "scale": 1}
    take = read("nan,nan", "1,2", "nan,nan", "3,4", **settings)
    assert_array_equal(take.bodies["a"][:, 0], [np.nan, 1, np.nan, 3])
    assert_array_equal(take.time, np.arange(4) / 10)
    with pytest.warns(sskin.DataWarning, match='"%time"'):
        read("%time,x,y", "5,1,2", frame_rate=10)
    with pytest.raises(sskin.InputError, match=r"line 3: the row above is empty"):
        read("1,2", ",", "3,4", **settings)


@pytest.mark.parametrize("label", ["Frame #", "frames", "frame_num", "FrameNr", "frame_idx"])
def test_frames_are_counted_under_other_names(read, label):
    assert_array_equal(read(f"{label},x,y", "0,1,2", "5,1,2", frame_rate=10).time, [0, 0.5])


@pytest.mark.parametrize("label", ["millis", "Slice", ""])
def test_a_first_column_that_may_be_the_clock_is_not_dropped_in_silence(read, label):
    with pytest.warns(sskin.DataWarning, match=f'"{label}"'):
        read(f"{label},x,y", "0,1,2", "5,1,2", frame_rate=10)


def test_a_frame_rate_at_odds_with_the_times_is_refused(read):
    rows = [f"{12 * i},{i / 10},0,0" for i in range(9)]
    for rate in (10, 120):
        read("frame,time,x,y", *rows, frame_rate=rate)
    with pytest.raises(sskin.InputError, match="at 10 Hz, but frame_rate is 12;"):
        read("frame,time,x,y", *rows, frame_rate=12)
    with pytest.raises(sskin.InputError, match="100 Hz"):
        sskin.read_take(DATA / "forms/vicon_nexus.csv", frame_rate=120)


def test_vicon_rotation_vectors_agree_with_scipy(read):
    turns = Rotation.from_quat(np.random.default_rng(0).normal(size=(50, 4)))
    head = ["Objects", "100", ",,Global Angle a:a", "Frame,Sub Frame,RX,RY,RZ,TX,TY,TZ"]
    rows = [f"{i},0,{x},{y},{z},1,2,3" for i, (x, y, z) in enumerate(turns.as_rotvec())]
    pose = read(*head, ",,rad,rad,rad,mm,mm,mm", *rows, "50,0").bodies["a"]
    x, y, _ = turns.apply([1, 0, 0]).T
    assert_allclose(pose[:, 2], [*np.arctan2(y, x), np.nan], atol=1e-12)


def test_trackmate_in_pixels_and_frames_with_spots_of_no_track(read):
    lines = (DATA / "forms/trackmate7.csv").read_text().splitlines()
    lines[3] = lines[3].replace("mm", "pixel").replace("sec", "frame")
    lines.append("ID99,99,,4.5,1,1,0,0,0,9.0")
    for missing in ("scale", "frame_rate"):
        with pytest.raises(sskin.InputError, match=f"set {missing}"):
            read(*lines, **{"scale": 1e-3, "frame_rate": 25, missing: 0})
    assert_expected(read(*lines, scale=1e-3, frame_rate=25), EXPECTED["trackmate7.csv"])


def motive(columns, rows, total=0):
    """An export at 120 Hz. Each of `columns` is (type, name, quantity, axes)."""
    cells = [(*column[:3], axis) for column in columns for axis in column[3]]
    starts = [",Type", ",Name", ",", "Frame,Time"]
    head = [
        ",".join([start, *row]) for start, row in zip(starts, zip(*cells, strict=True), strict=True)
    ]
    data = [",".join(map(str, [i, i / 120, *row])).replace("nan", "") for i, row in enumerate(rows)]
    return [f"Format Version,1.23,Total Exported Frames,{total},Length Units,Meters", *head, *data]


@pytest.mark.parametrize("up", "yz")
def test_a_body_that_travels_along_its_x_axis_travels_along_its_heading(read, up):
    turn = Rotation.from_euler(up, 0.7)
    rows = [[*turn.as_quat(), *turn.apply([step, 0, 0])] for step in (0, 0.001)]
    columns = [("Rigid Body", "a", "Rotation", "XYZW"), ("Rigid Body", "a", "Position", "XYZ")]
    pose = read(*motive(columns, rows), up=up).bodies["a"]
    assert_allclose(pose[:, 2], np.arctan2(*(pose[1, 1::-1] - pose[0, 1::-1])))


def test_solved_markers_do_not_hide_a_lost_body(read):
    kinds = [("Rigid Body", "a"), ("Rigid Body Marker", "a:1"), ("Marker", "a:1")]
    rows = [[1] * 9, [1] * 6 + [np.nan] * 3]
    take = read(*motive([(*kind, "Position", "XYZ") for kind in kinds], rows))
    assert_array_equal(take.bodies["a"][:, 0], [-1, np.nan])


@pytest.mark.parametrize("noise", [0, 2e-3])
@pytest.mark.parametrize("lifted", [slice(0, 240), slice(-240, None)])
def test_a_lifted_robot_does_not_hide_the_up_axis(read, lifted, noise):
    random = np.random.default_rng(0)
    place = random.normal(0, noise, (1200, 3, 3))
    place[..., :2] += random.normal(0, 1e-3, (1200, 3, 2)).cumsum(axis=0)
    place[lifted, 0, 2] += 0.3
    columns = [("Rigid Body", name, "Position", "XYZ") for name in "abc"]
    with pytest.raises(sskin.InputError, match="set up=z"):
        read(*motive(columns, place.reshape(-1, 9)))
    take = read(*motive(columns, place[..., [0, 2, 1]].reshape(-1, 9)))
    assert_array_equal(take.bodies["a"][:, 1], place[:, 0, 1])


def test_a_cut_motive_export_gives_both_counts(read):
    with pytest.warns(sskin.DataWarning, match="states 9 frames, but the file has 3"):
        read(*motive([("Rigid Body", "a", "Position", "XYZ")], [[1, 2, 3]] * 3, total=9))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("ditto_take", "line 3, column 4.*ditto"),
        ("ditto_trials", "line 3, column 3.*ditto"),
        ("average_row", "line 4, column 3.*summary"),
        ("duplicated_trials", "line 5: the row is the same as line 2"),
    ],
)
def test_a_table_that_would_lose_or_gain_rows_is_refused_by_line(name, words):
    with pytest.raises(sskin.InputError, match=words):
        (sskin.read_take if "take" in name else sskin.read_drift_table)(DATA / f"slips/{name}.csv")


def test_rounded_trials_may_agree_but_a_pasted_table_may_not(tmp_path):
    text = "ring_mass,v_par\n0.01,1e-3\n0.01,5e-3\n0.01,1e-3\n"
    (tmp_path / "a.csv").write_text(text)
    assert sskin.read_drift_table(tmp_path / "a.csv").trials.tolist() == [3]
    (tmp_path / "a.csv").write_text(2 * text)
    with pytest.raises(sskin.InputError, match="line 6: the row is the same as line 2"):
        sskin.read_drift_table(tmp_path / "a.csv")


def test_a_cut_gzip_file_is_refused(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress((DATA / "takes/wide.csv").read_bytes())[:-4])
    with pytest.raises(sskin.InputError, match="cut off"):
        sskin.read_take(tmp_path / "a.gz")


def test_gzip_is_read_whole_or_refused(tmp_path):
    with pytest.raises(sskin.InputError, match="followed by other data"):
        sskin.read_take(DATA / "slips/gzip_then_text.csv.gz")

    text = (DATA / "takes/wide.csv").read_bytes()
    (tmp_path / "a.gz").write_bytes(b"".join(map(gzip.compress, (text[:99], b"", text[99:]))))
    take = sskin.read_take(tmp_path / "a.gz")
    assert_same(take, sskin.read_take(DATA / "takes/wide.csv"))
    take.write(tmp_path / "b.csv.gz")
    assert gzip.decompress((tmp_path / "b.csv.gz").read_bytes()).startswith(b"time,ring_x")
    assert_same(sskin.read_take(tmp_path / "b.csv.gz"), take)


def test_a_replaced_file_keeps_its_owner_and_group(tmp_path):
    path, take = tmp_path / "take.csv", sskin.Take([0], {"a": [[1, 2]]})
    path.write_text("old")
    path.chmod(0o666)
    if os.geteuid() == 0:  # only root can give a file away
        os.chown(path, 1234, 4321)
    before = path.stat()
    take.write(path)
    after = path.stat()
    assert (after.st_uid, after.st_gid, after.st_mode) == (
        before.st_uid,
        before.st_gid,
        before.st_mode,
    )
    assert path.read_text().startswith("time")


CAPPED_READ = """
import re, resource, sys, sskin
size = int(re.search(r"VmSize:\\s*(\\d+)", open("/proc/self/status").read())[1]) << 10
resource.setrlimit(resource.RLIMIT_AS, (size + (600 << 20), -1))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
sskin.read_take(sys.argv[1])
"""


@pytest.mark.parametrize("filler", [b"\n", b"9", b",", b"0,1,2\n", b"# a\n"], ids=repr)
def test_a_gzip_bomb_is_refused_in_little_time_and_memory(tmp_path, filler):
    piece = gzip.compress(filler * ((1 << 22) // len(filler)))
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"time,x,y\n0,1,2\n") + 1000 * piece)
    command = [sys.executable, "-c", CAPPED_READ, tmp_path / "a.gz"]
    assert "unpacks past the limit" in subprocess.run(command, capture_output=True).stderr.decode()


def test_standard_input_and_output_are_streams(tmp_path):
    original, log = DATA / "takes/wide.csv", tmp_path / "log.csv"
    log.write_text("# kept\n")
    code = "import sskin; sskin.read_take('-').write('/dev/stdout')"
    with log.open("a") as stream:
        packed = gzip.compress(original.read_bytes())
        subprocess.run([sys.executable, "-c", code], input=packed, stdout=stream, check=True)
    assert log.read_text().startswith("# kept\ntime,")
    assert_same(sskin.read_take(log), sskin.read_take(original))


@pytest.mark.needs("pandas")
@pytest.mark.parametrize(
    "name", ["takes/wide.csv", "takes/long.csv", "forms/agent_steps.csv", "forms/trackid.csv"]
)
def test_a_dataframe_reads_as_its_file(name):
    import pandas as pd

    frame = pd.read_csv(DATA / name, float_precision="round_trip")
    expected = sskin.read_take(DATA / name, **FILES[name])
    first = frame.columns[0]
    for same in (
        frame,
        frame[::-1],
        frame.convert_dtypes(),
        frame.astype(object),
        frame.set_index(first),
        frame.set_index(first, drop=False),
    ):
        assert_same(sskin.read_take(same, **FILES[name]), expected)


@pytest.mark.needs("pandas")
def test_a_dataframe_may_have_durations_levels_or_no_names():
    import pandas as pd

    expected = sskin.Take([0, 0.5], {"a": [[1, 2], [3, 4]]})
    long = pd.DataFrame({"time": pd.to_timedelta([0, 500], "ms"), "body": "a", "x": [1, 3]})
    long["y"] = [2, 4]
    assert_same(sskin.read_take(long), expected)
    assert_same(sskin.read_take(long.pivot(index="time", columns="body")), expected)
    bare = pd.DataFrame([[0, 1, 2], [0.5, 3, 4]])
    assert_same(sskin.read_take(bare, columns="time,a_x,a_y", scale=1), expected)
    with pytest.raises(sskin.InputError, match="comes twice"):
        sskin.read_take(pd.concat([long, long]))
    with pytest.raises(sskin.InputError, match="empty"):
        sskin.read_take(pd.DataFrame())


@pytest.mark.needs("pandas")
def test_a_dataframes_own_times_are_never_dropped_or_rescaled():
    import pandas as pd

    expected = sskin.Take([0, 0.5, 1.5], {"a": [[1, 2], [3, 4], [5, 6]]})
    table = pd.DataFrame({"a_x": [1, 3, 5], "a_y": [2, 4, 6]})
    elapsed = pd.to_timedelta([0, 500, 1500], "ms")
    for index in (elapsed, (pd.Timestamp("2020-01-01") + elapsed).rename("when")):
        assert_same(sskin.read_take(table.set_index(index)), expected)
        with pytest.raises(sskin.InputError, match="frame_rate"):
            sskin.read_take(table.set_index(index), frame_rate=120)
    for label in ("time (ms)", "time_ns", "Time (milliseconds)", "TIME_MS"):
        typed = table.assign(**{label: elapsed})
        for columns in (
            None,
            "a_x,a_y,time (us)",
            {"time (ns)": label, "a_x": "a_x", "a_y": "a_y"},
            {"time (ns)": f" {label.swapcase()}", "a_x": "a_x", "a_y": "a_y"},
        ):
            assert_same(sskin.read_take(typed, columns=columns, scale=1), expected)


class PolarsTable:
    """What `read_take` uses of a polars DataFrame, whose columns give NumPy arrays."""

    def __init__(self, **arrays):
        self.arrays, self.columns, self.shape = arrays, list(arrays), (3, len(arrays))

    def __getitem__(self, name):
        return self.arrays[name]


class ArrowTable(PolarsTable):
    """In pyarrow, `columns` lists the arrays."""

    def __init__(self, **arrays):
        super().__init__(**arrays)
        self.column_names, self.columns = self.columns, list(arrays.values())


@pytest.mark.parametrize("kind", [PolarsTable, ArrowTable])
def test_tables_of_polars_and_pyarrow_are_read(kind):
    when = np.datetime64("2020-01-01") + np.array([0, 500, 1500], "m8[ms]")
    table = kind(time_ms=when, body=np.array(["a"] * 3, object), x=[1, 3, 5], y=[2, None, 6])
    expected = sskin.Take([0, 0.5, 1.5], {"a": [[1, 2], [np.nan, np.nan], [5, 6]]})
    assert_same(sskin.read_take(table), expected)


@pytest.mark.needs("pandas")
def test_rows_dropped_from_a_dataframe_do_not_close_up_in_silence():
    import pandas as pd

    table = pd.DataFrame({"x": [1, 2, None, 4], "y": 0}).dropna()
    with pytest.warns(sskin.DataWarning, match="holes"):
        sskin.read_take(table, frame_rate=10)
    assert_array_equal(sskin.read_take(table.rename_axis("frame"), frame_rate=1).time, [0, 1, 3])
    assert not sskin.read_take(table.assign(frame=[0, 1, 2]), frame_rate=10).warnings
    assert not sskin.read_take(table.iloc[::2], frame_rate=10).warnings
