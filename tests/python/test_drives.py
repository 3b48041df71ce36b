"""Drives, starts from real frames, forecasts and films."""

import pickle
import warnings

import numpy as np
import pytest

import sskin
from sskin import Arena

Q = np.pi / 2
U = [[-1, 1], [-1, 1], [-1, 1]]
S = [[1, -1], [1, 1], [1, -1]]
A = [[1, -1], [-1, 1], [-1, -1]]
B = [[-1, 1], [1, 1], [-1, -1]]
HEADER = "time,robot1_joint1,robot1_joint2,robot2_joint1,robot2_joint2\n"
ROBOTS = ["robot1", "robot2", "robot3"]


def same(first, second):
    return all(np.array_equal(pose, second.bodies[name]) for name, pose in first.bodies.items())


def as_filmed(take):
    """What a camera sees: no joints, flags or fixed ring."""
    return sskin.Take(take.time, {name: take.bodies[name] for name in ROBOTS})


def moves_of(drive):
    """The times, and the shapes in units of pi/2."""
    return drive[::3, 0], (drive[:, 2:4] / Q).round().astype(int).reshape(-1, 3, 2).tolist()


def write_drive(path, drive):
    names = ",".join(f"{robot}_joint{joint}" for robot in ROBOTS for joint in (1, 2))
    wide = np.column_stack([drive[::3, 0], drive[:, 2:4].reshape(-1, 6)])
    np.savetxt(path, wide, delimiter=",", header=f"time,{names}", comments="")


@pytest.fixture(scope="module")
def driven():
    arena = Arena.scene("rattling-random", frame_rate=60)
    return arena, as_filmed(arena.run(60, seed=4)), arena.drive_of(60, seed=4)


def test_a_drive_is_the_loop_over_set_joints():
    random = np.random.default_rng(0)
    times, robots = np.arange(1, 21) / 10, random.integers(0, 5, 20)
    angles = random.uniform(-Q, Q, (20, 2))

    by_hand = sskin.Simulation(Arena(), seed=1)
    for robot, pair in zip(robots, angles, strict=True):
        by_hand.advance(0.1)
        by_hand.set_joints(int(robot), pair)
    by_hand.advance(0.5)
    drive = np.column_stack([times, robots, angles])
    assert same(Arena(drive=drive).run(2.5, seed=1), by_hand.take())


def test_a_drive_is_kept_in_files_and_pickles(tmp_path):
    arena = Arena(drive=[[-0.5, 0, 0.1, 0.2, 0.7], [1 / 3, 4, -Q, Q, 1]])
    arena.save(tmp_path / "a")
    assert Arena.load(tmp_path / "a") == pickle.loads(pickle.dumps(arena)) == arena
    assert arena.replace(drive=None) == Arena() != arena


@pytest.mark.needs("files")
@pytest.mark.parametrize(
    "text",
    [
        HEADER + "0,0.5,-0.5,,\n1.5,0,0,0.25,0.5\n",
        "Time (ms);shape;robot2_joint2;robot2_joint1;robot1_joint1;robot1_joint2\n"
        "0;U;;;0,5;-0,5\n1500;S;0,5;0,25;0;0\n".replace("_joint1;", "_joint1 (rad);"),
    ],
)
def test_a_drive_file(tmp_path, text):
    (tmp_path / "d.csv").write_text(text)
    rows = [[0, 0, 0.5, -0.5, 1], [1.5, 0, 0, 0, 1], [1.5, 1, 0.25, 0.5, 1]]
    assert Arena(drive=tmp_path / "d.csv").drive.tolist() == rows


@pytest.mark.needs("files")
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER + "0,0,0,0,0\n2,0,0,0,0\n1,0,0,0,0\n", "line 4: .*order of time"),
        (HEADER + "0,0,0,0,0\n1,0,0,90,0\n", "line 3: an angle .* is 90"),
        (HEADER + "0,0,0,0,\n", "line 2: an angle .* is nan"),
        (HEADER.replace("robot2", "robot0") + "0,0,0,0,0\n", "line 1: .*robots from 1"),
        (HEADER.replace("robot2", "robot6") + "0,0,0,0,0\n", "row 1 .* robot 5, .* robots is 5"),
        (HEADER.replace(",robot2_joint2", "") + "0,0,0,0\n", "robot2_joint2"),
        (HEADER + "0,,,,\n", "no command"),
    ],
)
def test_a_bad_drive_file_is_refused_by_row(tmp_path, text, words):
    (tmp_path / "d.csv").write_text(text)
    with pytest.raises(ValueError, match=words):
        Arena(drive=tmp_path / "d.csv")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ([0.5, 0, 0, 0], "order of time"),
        ([2, 5, 0, 0], "robot 5"),
        ([2, 0.5, 0, 0], "whole"),
        ([2, 0, 0, 1.6], "angle .* is 1.6"),
    ],
)
def test_a_bad_drive_is_refused_by_row(row, words):
    with pytest.raises(ValueError, match=f"row 2 .*{words}"):
        Arena(drive=[[0, 0, 0, 0], [1, 1, 0, 0], row])


def test_the_scenes_differ_from_the_default_only_in_apparatus():
    apparatus = {"robots", "ring_fixed", "clearance", "body_length", "body_width", "pattern"}
    drive = {"move_time", "random_moves", "switch_chance", "shuffle_time"}
    for name in ("rattling-a", "rattling-mixed", "rattling-random"):
        changed = Arena.scene(name).parameters.items() - Arena().parameters.items()
        assert apparatus <= dict(changed).keys() <= apparatus | drive


def test_the_periodic_drives():
    times, shapes = moves_of(Arena.scene("rattling-a").drive_of(4))
    assert shapes == [U, S, A] * 3
    assert times[::3] == pytest.approx([0, 1.4, 2.8])
    assert moves_of(Arena.scene("rattling-a", pattern="b").drive_of(1))[1] == [U, S, B]


def test_the_random_drive():
    times, shapes = moves_of(Arena.scene("rattling-random").drive_of(5000))
    assert np.diff(times) == pytest.approx(0.504)
    assert all(shape == U for shape in shapes[::24])

    arms = np.delete(shapes, np.s_[::24], axis=0).reshape(-1, 6)
    pairs = np.column_stack([arms[1:], arms[:-1]])
    assert np.abs(pairs.T @ pairs / len(pairs) - np.eye(12)).max() < 0.05  # 5 errors

    _, some = moves_of(Arena.scene("rattling-a", random_moves=0.2).drive_of(4200)[:27000])
    assert np.mean(np.not_equal(some, [U, S, A] * 3000)) == pytest.approx(0.1 * 23 / 24, abs=0.007)


def test_the_mixed_drive():
    times, shapes = moves_of(Arena.scene("rattling-mixed").drive_of(5000))
    first = np.argmax(times >= 60)
    assert np.diff(times[: first + 1]) == pytest.approx(0.504)
    assert np.diff(times[first:]) == pytest.approx(1.4 / 3)

    word = "".join("USAB"[[U, S, A, B].index(shape)] for shape in shapes[first:])
    assert word[0] == "U"
    assert word.count("UU") + word.count("UUU") == pytest.approx(0.1 * word.count("U"), rel=0.2)
    assert word.count("SU") == pytest.approx(0.1 * word.count("S"), rel=0.2)
    assert word.count("AUSB") == pytest.approx(0.1 * word.count("AUS") * 0.9, rel=0.3)


def test_each_trial_draws_its_own_drive():
    arena = Arena.scene("rattling-mixed", shuffle_time=2, robots=1, ring=0)
    assert not np.array_equal(arena.drive_of(5, trial=0), arena.drive_of(5, trial=1))

    take, drive = arena.run(10, seed=2, trial=3), arena.drive_of(10, seed=2, trial=3)
    reached = take.joints["robot1"][np.searchsorted(take.time, drive[1:, 0]) - 1]
    assert reached == pytest.approx(drive[:-1, 2:4], abs=0.5)


@pytest.mark.parametrize("listed", [False, True])
def test_a_driven_simulation_goes_on_from_its_pickle(listed):
    arena = Arena.scene("rattling-mixed", shuffle_time=1, switch_chance=0.5)
    arena = arena.replace(drive=arena.drive_of(6)) if listed else arena
    simulation = sskin.Simulation(arena, seed=1)
    simulation.advance(2.7)
    simulation = pickle.loads(pickle.dumps(simulation))
    simulation.advance(3.3)
    assert same(simulation.take(), arena.run(6, seed=1))


def test_jitter_scale_narrows_the_periods_about_their_mean():
    def periods(scale):
        take = Arena.scene("lone", jitter_scale=scale, frame_rate=480).run(200)
        angle = take.joints["robot1"][:, 0]
        return np.diff(take.time[1:][(angle[1:] > 0) & (angle[:-1] <= 0)])[1:]

    full, quarter, none = periods(1), periods(0.25), periods(0)
    mean, count = sskin.Gait.named("square").period, min(len(full), len(quarter))
    assert full.std() == pytest.approx(0.1 / np.sqrt(12), rel=0.2)
    assert none == pytest.approx(mean, abs=0.005)
    assert quarter[:count] - mean == pytest.approx(0.25 * (full[:count] - mean), abs=0.005)


def test_replace_counts_the_robots_as_the_constructor_does():
    three = ["square", "diamond", "z"]
    assert Arena().replace(gait=three) == Arena(gait=three)
    assert Arena().replace(phases=[0, 0.5]) == Arena(phases=[0, 0.5])
    assert Arena(robots=2).replace(gait="z").robots == 2


def frame_of(*poses, joints=None):
    bodies = {f"robot{i + 1}": [pose] for i, pose in enumerate(poses)}
    return sskin.Take([0], bodies, joints=joints and {name: [joints] for name in bodies})


def test_an_overlap_is_parted_by_the_least_change():
    arena = Arena(ring=0)
    take = frame_of([0, 0, 0], [0, arena.body_width - 0.004, 0], joints=[0, 0])
    with pytest.warns(sskin.DataWarning, match=r"shifted by up to 2\.\d mm"):
        poses = arena.start_from(take).poses
    least = [[0, -0.002], [0, arena.body_width - 0.002]]
    assert np.abs(poses[:, :2] - least).max() < 2e-4
    assert np.abs(poses[:, 2]).max() < 0.01


def test_a_blocked_arm_is_bent_and_the_body_stays():
    arena = Arena(ring=0, walls=[[-1, 0.05, 1, 0.05]], drive=[[-1, 0, Q, 0]])
    with pytest.warns(sskin.DataWarning, match="arms were bent"):
        started = arena.start_from(frame_of([0, 0, 0]))

    tip = arena.arm_thickness / 2
    (_, y, heading), (bent, other) = started.poses[0], started.joints[0]
    y += arena.pivot_offset * np.sin(heading) + (arena.arm_reach - tip) * np.sin(heading + bent)
    assert y + tip == pytest.approx(0.05 - arena.wall_thickness / 2, abs=1e-4)
    assert (bent < Q - 0.3, other) == (True, 0)
    assert np.abs(started.poses[0, :2]).max() < 1e-3


@pytest.mark.parametrize(
    ("poses", "words"),
    [
        ([[0, 0, 0], [0.002, 0, 1]], "robot1 and robot2 overlap"),
        ([[0, 0, 0], [0.11, 0, Q]], "robot2 and the ring"),
        ([[0, 40, 0], [0, -40, 0]], "poses are in m"),
        ([[0, 0, np.nan]], "no heading"),
    ],
)
def test_a_frame_that_is_plainly_wrong_is_refused(poses, words):
    with pytest.raises(ValueError, match=words):
        Arena().start_from(frame_of(*poses))


def test_an_unknown_heading_is_the_one_that_overlaps_least():
    lane = [[-1, 0.017, 1, 0.017], [-1, -0.017, 1, -0.017]]
    turn = np.array([[np.cos(1), np.sin(1)], [-np.sin(1), np.cos(1)]])
    arena = Arena(ring=0, walls=(np.reshape(lane, (4, 2)) @ turn).reshape(2, 4))
    with pytest.warns(sskin.DataWarning, match="heading of 'robot1' is not known"):
        started = arena.start_from(frame_of([0, 0, np.nan], [0.5, 0, 0]))
    assert abs(np.sin(started.poses[0, 2] - 1)) < 0.1


@pytest.mark.needs("files")
def test_the_real_trial_gives_starts(shared):
    arena, take = Arena(), sskin.read_take(shared / "trial/take.csv")
    for frame in range(0, len(take), 2000):
        with pytest.warns(sskin.DataWarning) as said:
            started = arena.start_from(take, frame)
        assert any("heading of 'robot2' is not known" in str(each.message) for each in said)
        assert started.replay(take).run(0.5).time[-1] == 0.5


def test_a_fixed_ring_need_not_be_tracked():
    arena = Arena(robots=3, inactive=1, ring_fixed=1, ring_pose=[0.3, -0.2, 0])
    take = arena.run(4)
    turned = {name: take.bodies[name] + [0, 0, 0.7 * (name == "robot1")] for name in ROBOTS}
    filmed = sskin.Take(take.time, turned, inactive={"robot1": take.inactive["robot1"]})

    assert arena.markers(filmed)["heading"][0] == pytest.approx(0.7, abs=0.05)
    assert arena.start_from(as_filmed(take), -1).ring_pose.tolist() == [0.3, -0.2, 0]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sskin.DataWarning)
        assert arena.measure(filmed).contact_fraction > 0.3
    with pytest.raises(ValueError, match="ring"):
        arena.replace(ring_fixed=0).markers(filmed)


def test_a_replay_follows_its_recording(driven):
    arena, take, drive = driven
    part = take[round(60 * drive[30, 0]) :]
    again = arena.replay(part, drive).start_from(part).run(0.5)
    for name in ROBOTS:
        assert again.bodies[name][-1, :2] == pytest.approx(part.bodies[name][30, :2], abs=0.004)


def test_the_arena_forecasts_itself_and_not_another_drive():
    arena = Arena.scene("rattling-random", frame_rate=60)
    take, drive = arena.run(300), arena.drive_of(300)
    own = arena.forecast(take, drive)
    assert max(own["position"], own["heading"]) < 0.15
    shapes = drive[:, 2:4].reshape(-1, 6)
    assert own["forecasts"] == np.diff(shapes, axis=0).any(axis=1).sum() - 1

    drive[:, 1] = (drive[:, 1] + 1) % 3
    with pytest.warns(sskin.DataWarning) as said:
        assert arena.forecast(take[:7200], drive)["heading"] > 1
    assert "is it this take's drive" in str(said[0].message)


def test_the_scores_are_those_of_the_table(driven):
    arena, take, drive = driven
    made = arena.replace(friction=0.1).forecast(take, drive, moves=2, threads=2)
    table, times = made.changes, drive[::3, 0]
    assert made == arena.replace(friction=0.1, drive=drive).forecast(take, moves=2, threads=1)

    x = np.interp(times, take.time, take.bodies["robot2"][:, 0])
    assert table["real_x"][table["robot"] == "robot2"] == pytest.approx(x[3:] - x[1:-2])

    for score, parts in {"position": "xy", "heading": ["heading"]}.items():
        real = np.array([table[f"real_{part}"] for part in parts])
        error = real - [table[f"forecast_{part}"] for part in parts]
        assert made[score] == pytest.approx(np.linalg.norm(error) / np.linalg.norm(real))

        # A jackknife over the same blocks.
        block = np.arange(len(real.T)) // 3 * 16 // made["forecasts"]
        rest = [
            np.linalg.norm(error.T[block != i]) / np.linalg.norm(real.T[block != i])
            for i in range(16)
        ]
        assert made[f"{score}_error"] == pytest.approx(np.sqrt(15) * np.std(rest), rel=0.1)


def test_uncertain_commands_and_lost_poses_are_left_out(driven):
    arena, take, drive = driven
    doubted, lost = drive.copy(), as_filmed(take[:])
    doubted[31, 4] = 0.9
    lost.bodies["robot3"][np.abs(take.time - drive[90, 0]) < 0.1] = np.nan

    starts = arena.forecast(lost, doubted).changes["time"]
    assert np.flatnonzero(~np.isin(drive[::3, 0], starts))[1:-1].tolist() == [9, 10, 11, 29, 30]


def test_a_forecast_holds_the_robots_that_the_take_flags():
    arena = Arena.scene("rattling-random", frame_rate=60)
    take = arena.replace(holds=[[10, 0, 1], [40, 0, 0]]).run(60)
    made = arena.forecast(take, arena.drive_of(60))
    assert max(made["position"], made["heading"]) < 0.15
    assert np.abs(made.changes["time"] - 10).min() > 0.2


def test_a_log_of_commands_has_the_moves_of_its_drive(driven):
    arena, take, drive = driven
    late = drive + np.outer(drive[:, 1], [0.001, 0, 0, 0, 0])
    log = np.vstack([late, np.add(late, [0.1, 0, 0, 0, 0])])
    log = log[np.argsort(log[:, 0], kind="stable")]
    assert arena.forecast(take, log) == arena.forecast(take, drive)


def test_robots_may_be_numbered_from_0_and_with_gaps(driven):
    arena, take, _ = driven
    names = dict(zip(["robot0", "robot1", "robot7"], ROBOTS, strict=True))
    renamed = sskin.Take(take.time, {new: take.bodies[old] for new, old in names.items()})
    assert np.array_equal(arena.start_from(renamed).poses, arena.start_from(take).poses)


@pytest.mark.needs("pandas")
def test_a_drive_that_would_be_misread_or_never_start_is_refused():
    import pandas

    table = {"time": [0], "robot1_joint1": [0], "robot1_joint2": [1.5], "certainty": [1]}
    with pytest.raises(ValueError, match="named joints"):
        Arena(drive=pandas.DataFrame(table))
    with pytest.raises(ValueError, match="no run reaches"):
        Arena(drive=[[1.7e9, 0, 1, 1]]).run(1)


def test_a_forecast_refuses(driven):
    arena, take, drive = driven
    for call, words in [
        (lambda: arena.forecast(take), "needs the take's drive"),
        (lambda: arena.forecast(take, np.add(drive, [1000, 0, 0, 0, 0])), "take's clock"),
        (lambda: arena.forecast(take, np.add(drive, [0, 1, 0, 0, 0])), "row 2 .* has 3 robots"),
        (lambda: arena.forecast(take, drive, moves=0), "moves is 0"),
        (lambda: arena.replace(ring_fixed=0).forecast(take, drive), "ring_fixed=1"),
        (lambda: arena.replace(ring_pose=[1, 0, 0]).forecast(take[:600], drive), "do not fit"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()


@pytest.mark.needs("files")
def test_a_real_run_is_forecast_better_than_by_nothing_moves(shared):
    files = shared / "rattling/mixed1.csv.gz", shared / "rattling/mixed1_drive.csv"
    made = Arena.scene("rattling-mixed").forecast(*files)
    assert made["position"] < 0.67
    assert made["heading"] < 0.8
    assert made["parted"] < 0.001


@pytest.mark.needs("files", "gnuplot", "matplotlib")
def test_the_program_forecasts_as_python_does(driven, run, tmp_path):
    _, take, drive = driven
    take[:1200].write(tmp_path / "take.csv")
    write_drive(tmp_path / "drive.csv", drive)
    options = "--drive=drive.csv", "--forecast=take.csv", "--changes=c.csv", "--plot=f.svg"
    printed = run("sskin-arena", "rattling-a", "--moves=2", *options).stdout.splitlines()

    made = Arena.scene("rattling-a").forecast(tmp_path / "take.csv", drive, moves=2)
    assert dict(zip(printed[0].split(","), map(float, printed[1].split(",")), strict=True)) == made
    assert len((tmp_path / "c.csv").read_text().splitlines()) == 1 + 3 * made["forecasts"]
    assert "Forecast change" in (tmp_path / "f.svg").read_text()
    assert len(made.plot().lines[0].get_xdata()) == 3 * made["forecasts"]
    assert "exclude" in run("sskin-arena", "--trials=2", *options[:2], status=2).stderr


def last_frame(path):
    from PIL import Image

    with Image.open(path) as film:
        film.seek(film.n_frames - 1)
        return np.asarray(film.convert("RGB"))


def painted(pixels, *colours):
    return np.any([(pixels == colour).all(axis=2) for colour in colours], axis=0)


BLUE, ORANGE, GREY = (0, 114, 178), (213, 94, 0), (166, 166, 166)


@pytest.mark.needs("files", "gnuplot", "PIL")
def test_a_recording_runs_beside_its_replay(driven, run, tmp_path):
    arena, take, drive = driven
    frame = round(60 * drive[30, 0])
    part = take[frame : frame + 25]
    replayed = arena.replay(part, drive).start_from(part).run(0.4)
    arena.animate([replayed, part], tmp_path / "python.gif", step=0.19)

    take[:600].write(tmp_path / "take.csv")
    write_drive(tmp_path / "drive.csv", drive)
    start = "--start-from=take.csv", f"--frame={frame}", "--drive=drive.csv", "--set=frame_rate=60"
    film = "--duration=0.4", "--trials=1", "--gif=program.gif", "--gif-step=0.19"
    run("sskin-arena", "rattling-a", *start, *film)

    python, program = (last_frame(tmp_path / name) for name in ("python.gif", "program.gif"))
    for pixels in (python, program):
        assert pixels.shape[1] == pytest.approx(2 * pixels.shape[0], abs=2)
        simulated, recorded = np.hsplit(painted(pixels, BLUE)[:, :840], 2)
        assert (simulated & recorded).sum() > 0.85 * recorded.sum() > 0
        assert painted(pixels[:, 420:], GREY).sum() > 1000  # the ring that was not tracked


@pytest.mark.needs("PIL")
@pytest.mark.parametrize(
    ("pose", "held"),
    [([0.085, 0, 0], 0), ([0.07, 0, Q], 1), ([0.05, 0, 0], 1), ([0.095, 0, np.nan], 0)],
)
def test_no_robot_is_drawn_through_the_ring(tmp_path, pose, held):
    arena = Arena(ring_fixed=1)
    take = sskin.Take([0, 0.1], {"robot1": [pose] * 2}, inactive={"robot1": [held] * 2})
    arena.animate(take, tmp_path / "a.gif")

    pixels = last_frame(tmp_path / "a.gif")
    ring, robot = (np.argwhere(painted(pixels, *colours)) for colours in ([GREY], [BLUE, ORANGE]))
    centre = (ring.max(axis=0) + ring.min(axis=0)) / 2
    assert np.hypot(*(robot - centre).T).max() < np.hypot(*(ring - centre).T).mean() + 1


@pytest.mark.needs("PIL")
def test_a_film_aligns_markers_and_is_what_its_name_says(tmp_path):
    arena = Arena(robots=1, inactive=1)
    take = arena.run(2)
    turned = {"ring": take.bodies["ring"], "robot1": take.bodies["robot1"] + [0, 0, 1]}
    arena.animate(
        sskin.Take(take.time, turned, inactive=dict(take.inactive)), tmp_path / "a.gif", 1
    )
    arena.animate(take, tmp_path / "b.GIF", 1)
    first, second = (painted(last_frame(tmp_path / name), ORANGE) for name in ("a.gif", "b.GIF"))
    assert (first & second).sum() > 0.9 * second.sum()

    with pytest.raises(ValueError, match=r"must end in \.gif"):
        arena.animate(take, tmp_path / "a.mp4")
    assert not (tmp_path / "a.mp4").exists()
