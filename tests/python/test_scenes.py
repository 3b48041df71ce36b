"""Scenes, arena files, markers and animation, from Python and from sskin-arena."""

import io
import re
import warnings

import numpy as np
import pytest

import sskin
from sskin import Arena, Gait

SCENES = ["lone", "cloud", "apart", "ring", "drift", "phototaxis", "maze"]
RATTLING = ["rattling-a", "rattling-mixed", "rattling-random"]
POSES = [[0, -0.04, 0], [0, 0, 0], [0, 0.04, 0]]


def rows_of(result):
    text = io.StringIO(result.stdout)
    return np.genfromtxt(text, delimiter=",", names=True, ndmin=1, dtype=None, encoding="utf-8")


def same(first, second):
    return all(np.array_equal(pose, second.bodies[name]) for name, pose in first.bodies.items())


def random_arena(random):
    robots = int(random.integers(1, 5))
    gaits = [Gait(random.uniform(0, 3, (3, 2)), random.uniform(0.1, 1, 3)) for _ in range(robots)]
    lists = {
        "gait": gaits,
        "poses": random.normal(size=(robots, 3)),
        "phases": random.random(robots),
        "ring_pose": random.normal(size=3),
        "walls": random.normal(size=(50, 4)),
        "route": random.normal(size=(3, 2)),
        "holds": [[time, 0, 1] for time in np.sort(random.random(4))],
        "ring_friction": random.random(),
    }
    chosen = {name: rows for name, rows in lists.items() if random.random() < 0.6}
    numbers = {"ring_mass": random.random(), "friction": random.random(), "start": "grid"}
    return Arena(robots=robots, **numbers, **chosen)


def test_any_arena_comes_back_from_its_file(tmp_path):
    random = np.random.default_rng(0)
    for arena in [*map(Arena.scene, SCENES + RATTLING), *(random_arena(random) for _ in range(30))]:
        arena.save(tmp_path / "a")
        assert Arena.load(tmp_path / "a") == arena


def test_a_file_holds_every_parameter(tmp_path):
    Arena().save(tmp_path / "a")
    lines = (tmp_path / "a").read_text().splitlines()
    assert [line.split()[0] for line in lines if " = " in line] == list(Arena().parameters)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n# Mine\n" + text.replace(" ", "\t").replace("\n", " \n\n  ").strip(),
    ],
)
def test_a_typed_file(data, tmp_path, change):
    (tmp_path / "a").write_bytes(change((data / "arenas/typed.arena").read_text()).encode())
    arena = Arena.load(tmp_path / "a")
    gaits = ["diamond", Gait(np.radians([[180, 180], [0, 0]]), 0.5, [0, 0.02]), "square"]
    poses = [[0, -0.05, 0], [0, 0, 3.14], [0, 0.05, 0]]
    lists = {"phases": [0, 0.25, 0.5], "holds": [[0.5, 1, 1]], "walls": [[0.2, -1, 0.2, 1]]}
    assert arena == Arena(ring_mass=0.03, start="grid", gait=gaits, poses=poses, **lists)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("sskin-arena 2", "time,x", "line 1: an arena file starts with"),
        ("sskin-arena 2", "sskin-arena 3", "version 3"),
        ("ring_mass=", "ringmass=", "line 4: .*no parameter 'ringmass'"),
        ("0.03 ", "0,03", "line 4: .*plain number"),
        ("0.03 ", "30 g", "line 4: .*no unit"),
        ("0.03 ", "-1", "line 4: ring_mass is -1"),
        ("start = grid", "robots = 4", "line 5: .*already, on line 3"),
        ("start = grid", "1 2", "line 5: numbers need"),
        ("gait diamond", "gait trot", "line 7: .*trot"),
        ("gait diamond", "gait", "needs a name, or rows"),
        ("2400 2400", "180 180", "line 9: .*180 us"),
        ("0.2 -1 0.2 1", "0,2 -1,5", "line 27: .*4 numbers"),
        ("0.2 -1 0.2 1", "0.2 -1 0.2 1 1", "line 27: .*4 numbers"),
        (".25", "25", "line 15: .*phases is 25"),
        ("walls", "phases", "given already"),
        ("end\n", "end\nrobots = 4", "follow"),
    ],
)
def test_a_broken_file_is_refused_by_line(data, tmp_path, old, new, words):
    (tmp_path / "a").write_text((data / "arenas/typed.arena").read_text().replace(old, new))
    with pytest.raises(sskin.Error, match=words):
        Arena.load(tmp_path / "a")


def test_a_file_that_is_cut_short_anywhere_is_refused(data, tmp_path):
    text = (data / "arenas/typed.arena").read_text().rstrip()
    for length in range(len(text)):
        (tmp_path / "a").write_text(text[:length])
        with pytest.raises(sskin.Error):
            Arena.load(tmp_path / "a")


def test_a_scene_keeps_the_users_robots():
    assert list(Arena.scenes()) == SCENES + RATTLING
    maze = Arena.scene(
        "maze", Arena(robot_mass=0.05, gait="z"), wall_thickness=0.02, ring_mass=0.02
    )
    assert (maze.robot_mass, maze.ring_mass, maze.gait) == (0.05, 0.02, Gait.named("z"))
    assert maze.walls[0, :2] == pytest.approx([-0.15, -0.15])
    with pytest.raises(ValueError, match="there are: " + ", ".join(SCENES + RATTLING)):
        Arena.scene("swarm")


def test_the_measures_of_trials_are_those_of_their_takes(run):
    arena = Arena.scene("drift", ring_mass=0.02)
    table = arena.measure_trials(3, 2, seed=5, first_trial=7)
    row = {name: column[1] for name, column in table.items()}
    take = arena.run(3, seed=5, trial=8)
    ring, robot = take.bodies["ring"][:, :2], take.bodies["robot1"][:, :2]

    assert (row["trial"], row["v_y"], row["rule"]) == (8, ring[-1, 1] / 3, "midpoint")
    for rule, ending in (("start", "_start"), ("midpoint", "")):
        drift = sskin.drift(ring, robot, rule, stride=12, time=take.time)
        assert row[f"v_par{ending}"] == pytest.approx(drift.v_par, rel=1e-12)
    for name, value in vars(arena.measure(take)).items():
        assert row[name] == value > 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sskin.DataWarning)
        analysis = sskin.analyze(take, keep_jumps=1, body_area=arena.body_length * arena.body_width)
    for name in ("area_fraction", "temperature"):
        assert row[name] == analysis[name]

    options = "--set=ring_mass=0.02", "--duration=3", "--trials=2", "--seed=5", "--first-trial=7"
    printed = rows_of(run("sskin-arena", "drift", *options))
    assert list(printed.dtype.names) == list(table)
    for name, column in table.items():
        np.testing.assert_array_equal(printed[name].astype(column.dtype), column)


def test_a_route_counts_only_in_its_order():
    there_and_back = Arena(route=[[0.5, 0], [0, 0]]).measure_trials(0.5, 1)
    at_home = Arena(route=[[0.01, 0]]).measure_trials(0.5, 1)
    assert (there_and_back["arrived"][0], at_home["arrived"][0]) == (0, 1)


@pytest.fixture(scope="module")
def held():
    arena = Arena(inactive=1, ring_mass=0.2, clearance=0)
    return arena, arena.run(15)


def as_tracked(take, x, y, heading):
    """What a camera would see of markers so placed on every robot: it sees no joints."""
    bodies = {name: pose.copy() for name, pose in take.bodies.items()}
    for name in take.inactive:
        shift = (x + 1j * y) * np.exp(1j * bodies[name][:, 2])
        bodies[name] += np.column_stack([shift.real, shift.imag, np.full(len(shift), heading)])
    return sskin.Take(take.time, bodies, take.inactive)


@pytest.mark.parametrize("heading", [-1.5, -0.4, 0.2, 1.0, np.pi / 2])
@pytest.mark.parametrize("y", [-0.003, 0, 0.003])
def test_a_marker_is_found_again(held, heading, y):
    arena, take = held
    tracked = as_tracked(take, 0, y, heading)
    found = arena.markers(tracked)
    turns = round((found["heading"][0] - heading) / np.pi)
    assert found["heading"][0] - turns * np.pi == pytest.approx(heading, abs=0.02)
    assert found["y"][0] * (-1) ** turns == pytest.approx(y, abs=0.001)
    assert np.isnan(found["heading"][1:]).all()  # they are never straight

    with pytest.warns(sskin.DataWarning, match="estimated"):
        inputs = arena.measure(tracked)
    assert vars(inputs) == pytest.approx(vars(arena.measure(take)), rel=0.05)


def test_a_marker_that_is_given_is_undone_exactly(held):
    arena, take = held
    marker = 0.01, -0.004, 2.5
    tracked = as_tracked(take, *marker)
    expected = vars(arena.measure(as_tracked(take, 0, 0, 0)))
    assert vars(arena.measure(tracked, {"robot1": marker})) == pytest.approx(expected)

    with pytest.warns(sskin.DataWarning, match="robot[3-5].*unknown"):
        aligned = arena.align(tracked, {"robot1": marker, "robot2": marker})
    np.testing.assert_allclose(aligned.bodies["robot2"], take.bodies["robot2"], atol=1e-12)
    assert np.isnan(aligned.bodies["robot3"][:, 2]).all()
    assert same(take, arena.align(take))


def test_a_square_marker_is_not_estimated():
    arena = Arena(inactive=1, ring_mass=0.2, servo_torque=0.02, frame_rate=30)  # its arms give way
    for take in arena.run_trials(30, 4):
        assert arena.markers(as_tracked(take, 0, 0, 0))["heading"][0] == 0


def test_a_recording_is_checked_before_it_is_measured(held):
    arena, take = held
    flagless = sskin.Take(take.time, take.bodies, joints=take.joints)
    assert arena.measure(flagless, inactive="robot1") == arena.measure(take)

    glitched = {name: pose.copy() for name, pose in take.bodies.items()}
    glitched["ring"][500, 0] += 1
    inputs = arena.measure(sskin.Take(take.time, glitched, take.inactive, take.joints))
    assert vars(inputs) == pytest.approx(vars(arena.measure(take)), rel=0.03)

    pixels = {name: pose * [1e3, 1e3, 1] for name, pose in take.bodies.items()}
    with pytest.raises(sskin.Error, match="metre"):
        arena.measure(sskin.Take(take.time, pixels, take.inactive))
    with pytest.raises(ValueError, match="ring_radius"):
        arena.replace(ring_radius=0.075).measure(take)
    with pytest.raises(ValueError, match="beyond the ring"):
        arena.measure(take, {"robot1": 1.5})


@pytest.mark.parametrize(
    ("markers", "words"),
    [
        ({"robot9": 0}, "robot9"),
        ({"ring": 0}, "is the ring"),
        ({"robot1": 84}, "84 rad"),
        ({"robot1": [3, 0, 0]}, "body_length"),
        ({"robot1": [0, 0]}, "shape"),
        ([0.1], "must map"),
    ],
)
def test_bad_markers_are_refused(held, markers, words):
    with pytest.raises(ValueError, match=words):
        held[0].measure(held[1], markers)


@pytest.mark.needs("files")
def test_the_markers_of_the_real_trial(shared):
    take = sskin.read_take(shared / "trial/take.csv")
    errors = np.degrees(Arena().markers(take)["heading"]) - [84, np.nan, 77, -88, 28]
    assert np.isnan(errors).tolist() == [False, True, False, False, False]
    assert np.nanmax(np.abs((errors + 90) % 180 - 90)) < 2
    with pytest.warns(sskin.DataWarning, match="robot2|estimated"):
        assert 0.7 < Arena().measure(take).half_angle < 1.1


def test_nudges_do_not_depend_on_the_frame_rate():
    arenas = [Arena(ring_mass=0.02, inactive=1, frame_rate=rate) for rate in (120, 240, 1)]
    usual, fast, slow = (arena.measure(arena.run(3)) for arena in arenas)
    assert (fast.nudge_rate, fast.nudge_size) == pytest.approx((usual.nudge_rate, usual.nudge_size))
    assert np.isnan(slow.nudge_rate)


@pytest.mark.needs("gnuplot", "PIL")
def test_python_and_the_program_draw_the_same_film(run, tmp_path):
    from PIL import Image

    arena = Arena(inactive=1)
    arena.animate(arena.run(0.8), tmp_path / "python.gif")
    run("sskin-arena", "--set=inactive=1", "--duration=0.8", "--trials=1", "--gif=program.gif")

    areas = []
    for name in ("python.gif", "program.gif"):
        with Image.open(tmp_path / name) as film:
            assert film.n_frames == 11
            film.seek(10)
            pixels = np.asarray(film.convert("RGB"))
        areas.append([(pixels == rgb).all(axis=2) for rgb in ((0, 114, 178), (213, 94, 0))])
    assert np.mean(np.equal(*areas)) > 0.98
    assert areas[0][0].sum() / areas[0][1].sum() == pytest.approx(4, rel=0.1)  # active to inactive


def test_a_split_run_has_the_same_rows(run):
    def lines(*options):
        return run("sskin-arena", "--duration", 0.3, *options).stdout.splitlines()[1:]

    parts = lines("--trials", 18, "--threads", 1) + lines("--trials", 2, "--first-trial", 18)
    assert lines("--trials", 20, "--threads", 3) == parts
    assert lines("--trials", 20, "--threads", 1, "--takes", "t") == parts
    assert float(lines("--trials", 1, "--first-trial", 2**53)[0].split(",")[0]) == 2**53
    assert "2^53" in run("sskin-arena", "--first-trial", 2**53 + 1, status=2).stderr


@pytest.mark.needs("files")
def test_takes_are_written(run, tmp_path):
    rows = rows_of(run("sskin-arena", "drift", "--duration", 0.5, "--trials", 1, "--takes", "t"))
    assert len(rows) == len(list(tmp_path.iterdir())) == 7
    expected = Arena.scene("drift", ring_mass=0.00978).run(0.5)
    assert same(sskin.read_take(tmp_path / "t-9.78g-0.csv"), expected)


@pytest.fixture
def take_of(run, tmp_path):
    def run_once(*options):
        run("sskin-arena", "--duration=2", "--trials=1", "--takes=t", "--force", *options)
        return sskin.read_take(tmp_path / "t-0.csv")

    return run_once


@pytest.mark.needs("files")
def test_the_program_sets_up_each_robot_and_saves_it(run, take_of, tmp_path):
    run("sskin-gait", "circle", "-o", "own.csv")
    options = [
        "--gait=z",
        "--gait=own.csv",
        "--gait=u",
        "--phases=0,0.25,0.5",
        "--set=ring_fixed=1",
    ]
    options += ["--poses", ",".join(map(str, np.ravel(POSES) * 2)), "--set=ring_radius=0.2"]
    lists = {"gait": ["z", "circle", "u"], "phases": [0, 0.25, 0.5], "poses": np.array(POSES) * 2}
    arena = Arena(ring_fixed=1, ring_radius=0.2, **lists)

    assert same(take_of(*options, "--save=a.arena"), arena.run(2))
    assert Arena.load(tmp_path / "a.arena") == arena
    assert same(take_of("--arena=a.arena"), arena.run(2))
    piped = {"input": (tmp_path / "a.arena").read_text()}
    run("sskin-arena", "--arena=-", "--duration=0.2", "--save=b.arena", **piped)
    assert Arena.load(tmp_path / "b.arena") == arena
    assert same(take_of("--arena=a.arena", "--set=inactive=1"), arena.replace(inactive=1).run(2))


@pytest.mark.needs("files")
def test_the_program_starts_from_a_take_and_replays_it(take_of, tmp_path):
    source = Arena(robots=3, holds=[[0.5, 1, 1], [1.5, 1, 0]]).run(2, seed=3)
    source.write(tmp_path / "source.csv")
    expected = Arena().start_from(source, 100).replay(source).run(2)
    assert same(take_of("--start-from=source.csv", "--frame=100", "--replay=source.csv"), expected)


@pytest.mark.needs("files")
def test_the_program_changes_robots_during_a_run(take_of):
    simulation = sskin.Simulation(Arena())
    simulation.advance(0.5)
    simulation.set_gait(1, "z")
    simulation.advance(0.5)
    simulation.set_joints(4, [0.3, -1])
    simulation.advance(1)
    assert same(take_of("--at=0.5,2,z", "--at=1,5,0.3,-1"), simulation.take())


def test_the_cloud_spreads_and_its_baseline_does_not(run):
    def area_fraction(scene, duration):
        rows = rows_of(run("sskin-arena", scene, "--duration", duration, "--trials", 1))
        return rows["area_fraction"][0]

    assert area_fraction("cloud", 16) < 0.7 * area_fraction("cloud", 0.2)
    assert area_fraction("apart", 16) == pytest.approx(area_fraction("apart", 0.2), rel=0.01)


@pytest.mark.needs("gnuplot")
@pytest.mark.parametrize(
    "scene",
    [*SCENES, RATTLING[1], "--set=ring_fixed=1", "--gait=straight", "drift --gait=straight"],
)
def test_every_scene_is_drawn(run, tmp_path, scene):
    options = "--duration", 0.4, "--trials", 2, "--plot", "plot.svg", "--gif", "movie.gif"
    assert '" line ' not in run("sskin-arena", *scene.split(), *options).stderr  # gnuplot's
    assert "(mm" in (tmp_path / "plot.svg").read_text()
    assert (tmp_path / "movie.gif").read_bytes().count(b"\x21\xf9\x04") >= 6  # frames


@pytest.mark.needs("gnuplot")
@pytest.mark.parametrize(
    ("option", "papers"),
    [
        ("--set=sweeps=60", True),
        ("--set=robot_mass=0.07", False),
        ("--set=robots=4", False),
        ("--gait=diamond", False),
    ],
)
def test_the_papers_data_are_drawn_only_for_its_robots(run, tmp_path, option, papers):
    run("sskin-arena", "drift", option, "--duration=0.2", "--trials=1", "--plot=p.svg")
    picture = (tmp_path / "p.svg").read_text()
    assert "Kinetic model" in picture
    assert ("Savoie" in picture) == papers


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("swarm", 2, "the scenes are"),
        ("--gait trot", 2, "trot"),
        ("--gait trot.csv", 1, "trot.csv"),
        ("--gait z --gait u --set robots=5", 2, "gaits"),
        ("--phases 0,x", 2, "commas"),
        ("--poses 0,0,0,1", 2, "3 for each"),
        ("--poses 0,0,0,0,0,1", 1, "robot1.*robot2|robot2.*robot1"),
        ("--frame 3", 2, "needs --start-from"),
        ("--at 1,6,z", 2, "robot 6"),
        ("--at 1,0,z", 2, "from 1"),
        ("--at 2,1,z --at 1,1,u", 2, "order"),
        ("--at 121,1,z", 2, "after the end"),
        ("--at 0,1,90,90", 2, "90"),
        ("--arena none.arena", 1, "none.arena"),
        ("--set step_rate=120", 2, "stable"),
        ("maze --set light=0", 2, "other than the maze"),
        ("ring --set light_x=-1", 2, "light=1"),
        ("drift --set ring=0", 2, "other than drift"),
        ("--gif-step 1", 2, "needs --gif"),
        ("--gif a.gif --gif-step 1 --duration 1e6", 2, "the limit is 10000"),
        ("--set frame_rate=24", 2, "multiple of 10"),
        ("--set robots=100", 1, "no way to fit"),
    ],
)
def test_the_program_refuses(run, arguments, status, words):
    result = run("sskin-arena", *arguments.split(), status=status)
    assert re.search(words, result.stderr)
    assert result.stdout == ""


@pytest.mark.needs("files")
def test_the_drift_scene_goes_into_the_fit(run):
    run("sskin-arena", "drift", "--trials=2", "--duration=1", "--output=drift.csv")
    assert "degrees_of_freedom,7" in run("sskin-fit", "drift.csv", "--free=none").stdout


def test_python_has_the_programs_means(run):
    rows = Arena().measure_trials(0.5, 5)
    mean, error = rows.mean("v_x")
    assert mean == pytest.approx(rows["v_x"].mean())
    assert error == pytest.approx(rows["v_x"].std(ddof=1) / np.sqrt(5))

    told = run("sskin-arena", "--duration", "0.5", "--trials", "5").stderr
    assert f"{1e3 * mean:.4g} +- {1e3 * error:.2g} mm/s" in told
    with pytest.raises(sskin.InputError):
        rows.mean("rule")


def test_takes_come_one_by_one_across_batches(monkeypatch):
    arena = Arena.scene("lone")
    monkeypatch.setattr(sskin._library.lib, "arena_batch_size", lambda *_: 2)
    expected = arena.run_trials(0.2, 5, seed=3, first_trial=7)
    found = arena.takes(0.2, 5, seed=3, first_trial=7)
    assert all(same(*pair) for pair in zip(found, expected, strict=True))


@pytest.mark.parametrize("scene", ["lone", "ring"])
def test_an_unused_parameter_changes_no_take(scene):
    arena = Arena.scene(scene)
    names = arena.unused().keys() - {"ring_fixed"}
    assert "light_x" in names
    assert ("ring_mass" in names) == (scene == "lone")

    changed = arena.replace(**{name: 0.9 * arena.parameters[name] + 1e-3 for name in names})
    assert same(arena.run(0.5), changed.run(0.5))
    assert "light_x" not in arena.replace(light=1).unused()
