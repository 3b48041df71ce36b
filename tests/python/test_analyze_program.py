"""sskin-analyze."""

import csv
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sskin

TABLES = [
    "trials",
    "summary",
    "paths",
    "drift",
    "msd",
    "ensemble",
    "area-fraction",
    "temperature",
    "timeline",
    "lorenz",
    "patterns",
    "switches",
    "flagged",
    "lost",
    "gaps",
    "jumps",
]
ROBOTS = ("a", "b", "c")
files = pytest.mark.needs("files")


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def column(table, name):
    return np.array([float(row[name]) for row in table])


def write_take(path, speed=1e-3, names=ROBOTS, flags=True, blank=(), skip=()):
    """20 s at 30 Hz. The ring heads for the first robot, which is inactive; the second spins."""
    header = ["time", "ring_x", "ring_y"]
    fields = ("x", "y", "heading", "inactive")[: 3 + flags]
    header += [f"{name}_{field}" for name in names for field in fields]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        for frame in (frame for frame in range(601) if frame not in skip):
            x = speed * frame / 30
            robots = (x + 0.06, 0, 0, 1), (x, 0.05, frame / 30 % (2 * np.pi), 0), (x, -0.05, 0, 0)
            cells = [x, 0, *(cell for robot in robots for cell in robot[: len(fields)])]
            writer.writerow(
                [f"{frame / 30:.3f}", *([""] * len(cells) if frame in blank else cells)]
            )
    return path.name


def edit(path, change):
    """Rewrites a take. `change` gets its columns, as a dict of arrays."""
    table = np.genfromtxt(path, delimiter=",", names=True)
    columns = {name: table[name] for name in table.dtype.names}
    change(columns)
    cells = np.column_stack(list(columns.values()))
    np.savetxt(path, cells, "%.15g", ",", header=",".join(columns), comments="")


def test_with_no_file_it_recovers_the_sampled_velocities(run):
    result = run("sskin-analyze", "--ring-mass", "68g", "--trials", 5, "--seed", 3)
    model = sskin.Model()
    found = np.column_stack([column(rows(result), name) for name in ("v_par", "v_perp")])
    paths = model.sample_paths(model.robot_mass / 0.068, 5, seed=3)
    assert_allclose(found, paths[:, -1] / model.duration, rtol=1e-9)
    for words in ("rule midpoint, stride 1", "1.3 to 14.9 s", "ring of 68 g, 5 trials"):
        assert words in result.stderr


@files
@pytest.mark.parametrize("table", ["trials", "summary"])
def test_sskin_fit_reads_the_table_and_finds_the_model(run, tmp_path, table):
    truth = ("--set", "contact_fraction=0.85", "--set", "half_angle=0.8")
    run(
        "sskin-analyze", *truth, "--trials", 200, "--rule", "start", "--table", table, "-o", "t.csv"
    )
    assert "start" in run("sskin-fit", "t.csv").stderr
    fit = sskin.fit(tmp_path / "t.csv")
    assert abs(fit.values["contact_fraction"] - 0.85) < 4 * fit.errors["contact_fraction"] < 0.1


@files
def test_a_known_take(run, tmp_path):
    (row,) = rows(run("sskin-analyze", write_take(tmp_path / "t.csv"), "--ring-mass", "9.78 g"))
    assert (row["file"], row["rule"], row["ring_mass"]) == ("t.csv", "midpoint", "0.00978")
    expected = {
        "duration": 20,
        "v_par": 1e-3,
        "v_perp": 0,
        "exponent": 2,
        "first_lag": 37 / 30,
        "last_lag": 449 / 30,
        "area_fraction": 3 * 0.053 * 0.021 / 0.003,
        "temperature": np.var([0, 0.053, 0]),
        "gini": 2 / 3,
    }
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected, rel=1e-9)


@files
def test_masses_go_with_the_files_after_them(run, tmp_path):
    a, b, c, d = (write_take(tmp_path / f"{i}.csv", v / 1e3) for i, v in enumerate((1, 2, 7, 6)))
    groups = "--ring-mass", 0.068, a, b, "--ring-mass", "10g", c, "--ring-mass", "68g", d
    assert list(column(rows(run("sskin-analyze", *groups)), "ring_mass")) == [
        0.068,
        0.068,
        0.01,
        0.068,
    ]
    summary = rows(run("sskin-analyze", *groups, "--table", "summary"))
    assert_allclose(column(summary, "mean_par"), [3e-3, 7e-3])
    assert_allclose(column(summary, "sd_par"), [np.std([1e-3, 2e-3, 6e-3], ddof=1), np.nan])
    pooled = rows(run("sskin-analyze", *groups, "--table", "ensemble"))[29]
    assert (float(pooled["msd"]), pooled["pairs"]) == (pytest.approx(41e-6 / 3), str(3 * 571))
    one, two = "--ring-mass=0.1", "--ring-mass=0.2"
    for unclear in ((a, one, b), (a, one, b, two), (one, two, a)):
        assert "before the files" in run("sskin-analyze", *unclear, status=2).stderr
    assert "is a copy" in run("sskin-analyze", one, a, two, f"./{a}", status=1).stderr


@files
@pytest.mark.parametrize("options", [("--stride", 3), ("--inactive", "b"), ("--table", "timeline")])
def test_skipped_frames_equal_blank_ones(run, tmp_path, options):
    results = []
    for how in ("blank", "skip"):
        write_take(tmp_path / "t.csv", **{how: [7, *range(100, 131)]})
        results.append(run("sskin-analyze", "t.csv", *options))
    assert (results[0].stdout, results[0].stderr) == (results[1].stdout, results[1].stderr)
    assert "128 of 2404 samples are lost" in results[1].stderr
    assert "the drift leaves out 1.1" in results[1].stderr
    steps = rows(run("sskin-analyze", "t.csv", "--table", "temperature"))
    assert_allclose(column(steps, "time")[np.isnan(column(steps, "moving_mean"))], [0.2, 3.3])


@files
@pytest.mark.parametrize(("row", "time"), [(0, -1.7e9), (-1, 1e5)])
def test_a_stray_time_is_one_long_gap(run, tmp_path, row, time):
    edit(tmp_path / write_take(tmp_path / "t.csv"), lambda take: take["time"].put(row, time))
    (found,) = rows(run("sskin-analyze", "t.csv"))
    assert (float(found["duration"]), float(found["v_par"])) == pytest.approx((599 / 30, 1e-3))
    assert len(rows(run("sskin-analyze", "t.csv", "--table", "msd"))) <= 20 * 601


@files
def test_unknown_flags_are_not_active(run, tmp_path):
    def lose_flags(take):
        take["c_inactive"][:] = np.arange(601) >= 450
        take["a_inactive"][:300] = take["a_inactive"][301::3] = np.nan

    edit(tmp_path / write_take(tmp_path / "t.csv"), lose_flags)
    result = run("sskin-analyze", "t.csv", "--table", "lorenz")
    assert_allclose(column(rows(result), "inactive_time") * 30, [0, 151, 301])
    assert_allclose(column(rows(result), "known_time") * 30, 301)
    assert "a flag is unknown in 400 of 601 frames" in result.stderr
    spells = rows(run("sskin-analyze", "t.csv", "--table", "timeline"))
    assert_allclose([column(spells, "start"), column(spells, "end")], [[10, 15], [601 / 30] * 2])
    assert column(rows(run("sskin-analyze", "t.csv", "--table", "switches")), "count") == [1]


def blank_for_active(take):
    take["b_inactive"][:] = take["c_inactive"][:] = np.nan


@files
@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda take: take.update(b_inactve=take.pop("b_inactive")), "no column 'b_inactive'"),
        (blank_for_active, "write 0 where a robot is active"),
        (lambda take: take.update(b_heading=np.degrees(take["b_heading"])), "(deg)"),
        (lambda take: take.update({k: v * 2e3 for k, v in take.items() if "_x" in k}), "scale="),
    ],
)
def test_slips_are_refused(run, tmp_path, slip, words):
    edit(tmp_path / write_take(tmp_path / "t.csv"), slip)
    assert words in run("sskin-analyze", "t.csv", status=1).stderr


@files
def test_flags_on_the_inactive_robot_alone(run, tmp_path):
    name = write_take(tmp_path / "t.csv", flags=False)
    edit(tmp_path / name, lambda take: take.update(a_inactive=np.ones(601)))
    result = run("sskin-analyze", name)
    assert float(rows(result)[0]["v_par"]) == pytest.approx(1e-3)
    assert "2 of 3 robots, such as 'b', have no inactive flag" in result.stderr


@files
def test_one_frame_in_line_does_not_move_the_area_fraction(run, tmp_path):
    name = write_take(tmp_path / "t.csv")
    edit(tmp_path / name, lambda take: take["a_x"].put(0, 1e-7))
    (row,) = rows(run("sskin-analyze", name))
    assert float(row["area_fraction"]) == pytest.approx(0.053 * 0.021 / 0.001)


@files
def test_fragmented_tracks_are_named(run, tmp_path):
    lines = [
        f"{t / 10},{t // 5 * 3 + i},{i / 10},{i * i / 10}" for t in range(20) for i in range(3)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["time,particle,x,y", *lines]))
    assert "fragmented" in run("sskin-analyze", "t.csv", "--no-ring").stderr


@files
def test_the_start_rule_is_not_summed_over_frame_rates(run, tmp_path):
    slow = write_take(tmp_path / "slow.csv", skip=range(1, 601, 2))
    options = "--ring-mass=68g", write_take(tmp_path / "t.csv"), slow, "--table=summary"
    assert "one step" in run("sskin-analyze", *options, "--rule=start", status=1).stderr
    assert rows(run("sskin-analyze", *options))[0]["trials"] == "2"


@files
@pytest.mark.needs("gnuplot")
def test_plots_say_what_they_show(run, tmp_path):
    names = [
        write_take(tmp_path / f"t{i}.csv", (i + 1) / 1e3, skip=range(76, 601)) for i in range(17)
    ]
    result = run("sskin-analyze", names[0], "--table", "msd", "--plot", "p.svg")
    assert "over lags of 1.233 to 2.5 s" in result.stderr
    assert "1.23 to 2.5 s" in (tmp_path / "p.svg").read_text()
    run("sskin-analyze", *names, "--table", "lost", "--plot", "p.svg")
    assert all(name in (tmp_path / "p.svg").read_text() for name in names)


@files
def test_a_thinned_file_is_not_taken_for_a_lossy_one(run, tmp_path):
    dropped = {frame for frame in range(601) if frame % 5 not in (0, 2)}
    (row,) = rows(run("sskin-analyze", write_take(tmp_path / "t.csv", skip=dropped)))
    assert (float(row["duration"]), float(row["v_par"])) == pytest.approx((20, 1e-3))
    assert row["lost_samples"] == "0"


@files
def test_the_user_names_the_bodies(run, tmp_path):
    name = write_take(tmp_path / "t.csv", flags=False)
    assert "--inactive" in run("sskin-analyze", name).stderr
    second, third = (write_take(tmp_path / f"{i}.csv", flags=False) for i in (2, 3))
    a, b = "--inactive=a", "--inactive=b"
    found = rows(run("sskin-analyze", "--set=checks=0", a, name, b, second, a, b, third))
    toward = np.array([1, 1j, (6 + 5j) / abs(6 + 5j)])
    assert_allclose(column(found, "v_par") + 1j * column(found, "v_perp"), 1e-3 / toward)
    assert rows(run("sskin-analyze", name, "--ignore", "c"))[0]["robots"] == "2"
    for option in ("--ring", "--inactive", "--ignore"):
        message = run("sskin-analyze", option, "hoop", name, status=1).stderr.splitlines()[-1]
        assert all(word in message for word in ("t.csv", "hoop", "ring"))
    assert "inactive flags" in run("sskin-analyze", name, "--table", "lorenz", status=1).stderr


@files
@pytest.mark.needs("gnuplot")
@pytest.mark.parametrize("table", [*TABLES, "order"])
def test_every_table_and_plot_keeps_names_as_text(run, tmp_path, table):
    body = "=a'`touch ran`\"^2"
    name = write_take(tmp_path / "=`touch ran`'\"x_1,.csv", names=(body, "b", "c"), blank=[9])
    result = run("sskin-analyze", "--ring-mass", 0.068, name, "--table", table, "--plot", "p.svg")
    assert not (tmp_path / "ran").exists()
    assert all(line.startswith("sskin-analyze: ") for line in result.stderr.splitlines())
    for row in rows(result):
        assert None not in row
        assert None not in row.values()
        assert row.get("file", "'" + name) == "'" + name
        assert row.get("body", "b") in ("'" + body, "b", "c", "ring")
    drawn = "".join(ElementTree.parse(tmp_path / "p.svg").getroot().itertext())
    if table in ("timeline", "flagged", "patterns", "switches", "lost", "gaps", "jumps"):
        assert body in drawn
    elif table not in ("summary", "ensemble"):
        assert name in drawn


@files
@pytest.mark.needs("gnuplot")
@pytest.mark.parametrize("table", ["trials", "msd", "paths"])
def test_a_ring_that_is_never_seen_still_plots(run, tmp_path, table):
    (tmp_path / "t.csv").write_text("time,ring_x,ring_y,a_x,a_y\n0,,,1,1\n0.1,,,1,1\n")
    result = run("sskin-analyze", "t.csv", "--table", table, "--plot", "p.png")
    assert "'ring' is never seen" in result.stderr
    assert all(line.startswith("sskin-analyze: ") for line in result.stderr.splitlines())


@pytest.mark.parametrize(
    "arguments",
    [
        ("--ring-mass", "68"),
        ("--ring-mass", "0,068"),
        ("--ring-mass", "nan"),
        ("--stride", "0"),
        ("--min-lag", "20"),
        ("--table", "summary", "t.csv"),
        ("--set", "friction=0.3", "t.csv"),
    ],
)
def test_bad_usage(run, arguments):
    assert run("sskin-analyze", *arguments, status=2).stdout == ""


@files
def test_the_real_trial(run, shared):
    path = shared / "trial/take.csv"
    (row,) = rows(run("sskin-analyze", path, "--rule", "start", "--stride", 12, "--keep-jumps"))
    expected = {
        "duration": 112.8,
        "s_par": 0.0465299181552,
        "s_perp": 0.0586335456647,
        "exponent": 1.07725486937,
        "temperature": 0.012169392724,
        "gini": 0.328893952,
        "jumps": 14,
    }
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected, rel=1e-8)
    result = run("sskin-analyze", path, "--inactive", "robot4")
    assert float(rows(result)[0]["s_par"]) == pytest.approx(0.0187748303469, rel=1e-8)
    assert "the temperature leaves out 12 of 14400 steps" in result.stderr
    spells = rows(run("sskin-analyze", path, "--table", "timeline"))
    assert (column(spells, "end") - column(spells, "start")).sum() * 120 == pytest.approx(19312)
    switches = rows(run("sskin-analyze", path, "--table", "switches"))
    assert (len(switches), column(switches, "count").sum()) == (23, 40)


@files
def test_the_camera_tracks(run, shared):
    path = shared / "camera/three_robots.csv"
    names = ",".join(
        ["clock", "time", *(f"{n}_{f}" for n in ROBOTS for f in ("x", "y", "heading"))]
    )
    options = "--columns", names, "--set", "scale=0.001"
    assert "--no-ring" in run("sskin-analyze", path, *options, status=1).stderr
    result = run("sskin-analyze", path, *options, "--no-ring", "--table", "msd")
    assert "bins of 0.1046" in result.stderr
    raw = np.loadtxt(path, delimiter=",")
    expected = sskin.ensemble_msd([raw[:, i : i + 2] / 1e3 for i in (2, 5, 8)], [raw[:, 1]] * 3)
    assert_allclose(column(rows(result), "msd"), expected.value, rtol=1e-9)


@files
@pytest.mark.parametrize("operands", [(), ("-",)])
def test_it_reads_standard_input(run, tmp_path, operands):
    text = (tmp_path / write_take(tmp_path / "t.csv", speed=2e-3)).read_text()
    (row,) = rows(run("sskin-analyze", "--ring-mass=68g", "--inactive=a", *operands, input=text))
    assert (row["file"], row["ring_mass"]) == ("stdin", "0.068")
    assert float(row["v_par"]) == pytest.approx(2e-3)


@files
def test_no_table_goes_over_a_recording(run, tmp_path):
    names = [write_take(tmp_path / f"run{i}.csv") for i in (1, 2)]
    before = (tmp_path / "run1.csv").read_bytes()
    assert "run1.csv" in run("sskin-analyze", "-o", *names, status=2).stderr
    assert (tmp_path / "run1.csv").read_bytes() == before

    for _ in range(2):
        run("sskin-analyze", "-o", "paths.csv", "run2.csv", "--table", "paths")


@files
def test_parameters_are_options_too(run, tmp_path):
    name = write_take(tmp_path / "t.csv")
    options = run(
        "sskin-analyze", name, "--stride=2", "--stride=3", "--about-mean", "--ring-mass=0.1"
    )
    settings = (f"--set={text}" for text in ("stride=3", "about_mean=1", "ring_mass=0.1"))
    assert options.stdout == run("sskin-analyze", name, *settings).stdout
    assert rows(options)[0]["stride"] == "3"


@files
@pytest.mark.needs("gnuplot")
def test_with_no_ring_the_robots_share_a_frame(run, tmp_path):
    name = write_take(tmp_path / "t.csv")
    run("sskin-analyze", name, "--no-ring", "--ignore=ring", "--table=paths", "--plot=p.svg")
    curves = re.findall(r"stroke='(rgb[^']*)' +d='([^']*)'", (tmp_path / "p.svg").read_text())

    # The legend comes first, and the curves after it.
    colours = list(dict.fromkeys(colour for colour, _ in curves))[:3]
    ends = [float(dict(curves)[colour].rpartition(",")[2]) for colour in colours]
    assert colours == ["rgb(  0, 114, 178)", "rgb(213,  94,   0)", "rgb(  0, 158, 115)"]
    assert ends[0] - ends[1] > 100  # "b" runs 50 mm above "a"
