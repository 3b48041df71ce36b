import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

import sskin


def same(first, second):
    return all(np.array_equal(pose, second.bodies[name]) for name, pose in first.bodies.items())


def test_a_run_is_a_take_at_120_hz():
    take = sskin.Arena(ring_mass=0.068, inactive=1).run(2, seed=0)
    assert list(take.bodies) == ["ring", "robot1", "robot2", "robot3", "robot4", "robot5"]
    assert np.array_equal(take.time, np.arange(241) / 120)
    assert take.inactive["robot1"].all()
    assert not take.inactive["robot2"].any()
    assert np.abs(take.joints["robot1"]).max() < 0.3
    assert np.ptp(take.joints["robot2"]) > 2


def test_trials_slices_and_pickles_agree():
    arena = sskin.Arena(gait=sskin.Gait.named("diamond"), walls=[[0.11, -1, 0.11, 1]], light=True)
    twin = pickle.loads(pickle.dumps(arena))
    assert twin == arena != arena.replace(walls=()) != arena.replace(gait="z")
    takes = twin.run_trials(1, 3, seed=9, threads=2, first_trial=4)
    simulation = sskin.Simulation(arena, seed=9, trial=6)
    simulation.advance(0.3)
    simulation.advance(0.7)
    assert same(takes[2], arena.run(1, seed=9, trial=6))
    assert same(takes[2], simulation.take())
    assert not same(takes[2], takes[0])
    assert np.array_equal(simulation.state().poses[4], takes[2].bodies["robot5"][-1])
    assert arena.run_trials(1, 0) == []


def test_a_gait_of_ones_own_drives_the_joints():
    gait = sskin.Gait(np.radians([[120, 90], [45, 100]]), 0.5)
    joints = sskin.Arena(robots=1, ring=False, gait=gait).run(2).joints["robot1"]
    assert np.degrees(joints.min(axis=0)) == pytest.approx([-45, 0], abs=3)
    assert np.degrees(joints.max(axis=0)) == pytest.approx([30, 10], abs=3)


def test_intervening():
    simulation = sskin.Simulation(sskin.Arena(robots=2, ring=0, start="grid", grid_gap=0.2))
    simulation.set_inactive([False, True])
    assert simulation.state().inactive.tolist() == [False, True]
    simulation.set_light((0, 1))
    simulation.advance(1)
    state = simulation.state()
    assert state.inactive.all()
    assert state.light.tolist() == [0, 1]
    assert np.isnan(state.ring).all()
    assert (simulation.time, simulation.overlap) == (1, 0)
    for flags in ([1], [0, 2], [0, np.nan]):
        with pytest.raises(ValueError, match="inactive"):
            simulation.set_inactive(flags)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"robots": 100}, "no way to fit 100 robots"),
        ({"step_rate": 120}, "too long to be stable"),
        ({"ring_mass": 0}, "ring_mass is 0"),
        ({"ringmass": 1}, "ringmass"),
        ({"gait": "trot"}, "trot"),
        ({"walls": [[0, 1]]}, "walls has shape"),
        ({"route": [[0, np.inf]]}, "route is inf"),
    ],
)
def test_bad_settings(settings, words):
    with pytest.raises(ValueError, match=words):
        sskin.Arena(**settings).run(1)


def test_progress_can_stop_a_run():
    def stop(_):
        raise KeyboardInterrupt

    with sskin.progress(stop), pytest.raises(KeyboardInterrupt):
        sskin.Arena(frame_rate=1).run_trials(1e4, 4, threads=2)


def test_the_library_prints_nothing():
    command = [sys.executable, "-c", "import sskin; sskin.Arena().run(1)"]
    assert subprocess.check_output(command, stderr=subprocess.STDOUT) == b""


ROWS = [[0, -0.035, 0], [0, 0, 0], [0, 0.035, 0]]
APART = {"ring": 0, "start": "grid", "grid_gap": 0.3}


def test_each_robot_has_its_own_gait_phase_and_pose():
    own = sskin.Gait(np.radians([[90, 90], [120, 60]]), 0.5)
    poses = [[0, 0, 0.5], [0.3, 0, -3], [0, 0.3, 2]]
    arena = sskin.Arena(gait=["z", "z", own], poses=poses, phases=[0, 0.5, 0.75], ring=0)
    take = arena.run(3)
    assert arena.robots == 3
    assert np.array_equal([pose[0] for pose in take.bodies.values()], poses)
    starts = [np.degrees(joints[0]) for joints in take.joints.values()]
    assert np.allclose(starts, [[90, 90], [-90, -90], [30, -30]])
    assert np.degrees(np.ptp(take.joints["robot3"], axis=0)) == pytest.approx([30, 30], abs=3)
    assert arena.gaits == (sskin.Gait.named("z"), sskin.Gait.named("z"), own)
    assert pickle.loads(pickle.dumps(arena)) == arena != arena.replace(phases=[0, 0, 0])
    assert "gait=['z', 'z', <Gait" in repr(arena)


def test_robots_without_jitter_stay_locked():
    gait = sskin.Gait(sskin.Gait.named("square").angles, 0.4)
    joints = sskin.Arena(gait=gait, phases=[0, 0.25, 1], **APART).run(100).joints
    first = joints["robot1"]
    assert np.allclose(joints["robot2"][-500:-48], first[-452:], atol=0.01)  # 0.4 s ahead
    assert np.allclose(joints["robot3"], first, atol=0.01)


def test_a_phase_is_not_blurred_by_jitter():
    for take in sskin.Arena(phases=[0.5], ring=0).run_trials(0.1, 8):
        angle = take.joints["robot1"][:, 1]
        assert np.argmax(angle > angle[0] + 1e-3) == 4  # the second step ends 25 ms on


def test_a_start_from_a_frame_of_a_take():
    arena = sskin.Arena(ring_mass=0.01)
    take = arena.run(8, seed=2)
    for frame in (*range(0, 960, 40), -1):
        again = arena.replace(robots=2).start_from(take, frame).run(0.1, seed=5)
        for name, poses in take.bodies.items():
            assert np.array_equal(again.bodies[name][0], poses[frame])
        for name, joints in take.joints.items():
            assert np.array_equal(again.joints[name][0], joints[frame])

    with pytest.raises(ValueError, match="frame is 961"):
        arena.start_from(take, 961)
    take.bodies["robot2"][3] = np.nan
    with pytest.raises(ValueError, match="robot2 has no position in frame 3"):
        arena.start_from(take, 3)


def test_a_take_without_joints_gets_arms_that_fit():
    arena = sskin.Arena()
    take = arena.run(20, seed=1)
    tracked = sskin.Take(take.time, dict(take.bodies))
    for frame in range(0, 2400, 60):
        simulation = sskin.Simulation(arena.start_from(tracked, frame))
        assert np.array_equal(simulation.state().poses[0], take.bodies["robot1"][frame])
        simulation.advance(0.5)


def test_poses_that_fit_straight_start_in_every_trial():
    arena = sskin.Arena(gait=["square", "diamond", "z"], poses=ROWS, ring_fixed=1)
    for take in arena.run_trials(1, 10):
        assert not take.bodies["ring"].any()


def test_robots_start_in_a_ring_that_is_elsewhere():
    take = sskin.Arena(ring_pose=[3, -2, 1], inactive=1).run(1)
    assert take.bodies["ring"][0].tolist() == [3, -2, 1]
    assert np.abs(take.bodies["robot4"][:, :2] - [3, -2]).max() < 0.15


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"poses": [*ROWS[:2], [0.01, 0.005, 0]]}, "robot2 and robot3 overlap"),
        ({"poses": ROWS, "joints": [[0, 0], [1.5, 0], [0, 0]]}, "robot2 and robot3 overlap"),
        ({"poses": [[0, 0, 0], [50, 20, 0]]}, "robot2 and the ring"),
        ({"poses": ROWS, "ring": 0, "walls": [[-1, 0.04, 1, 0.04]]}, "robot3 and wall 0"),
        ({"poses": ROWS, "robots": 4}, "poses for 3, but robots is 4"),
        ({"poses": [[0, 0]]}, "poses has shape"),
        ({"gait": ["z", "u"], "robots": 3}, "2 gaits"),
        ({"gait": []}, "0 gaits"),
        ({"gait": ["z", 3]}, "gait"),
        ({"phases": [0, 90]}, "phases is 90"),
        ({"joints": [[0, 0]], "robots": 1}, "no poses"),
        ({"holds": [[0, 5, 1]]}, "robot 5"),
        ({"clearance": 0.09}, "clearance"),
        ({"ring_fixed": 1, "route": [[1, 0]]}, "ring_fixed"),
    ],
)
def test_bad_programs(settings, words):
    with pytest.raises(ValueError, match=words):
        sskin.Arena(**settings).run(0.1)


def test_a_replay_has_the_flags_of_the_take():
    holds = [[time, time % 3, time // 3 % 2 == 0] for time in range(1, 60, 7)]
    lit = sskin.Arena(robots=4, light=1, sensor_half_angle=1.2, holds=holds).run(60)
    flags = np.array(list(lit.inactive.values()))
    assert np.abs(np.diff(flags)).sum() > 4

    late = sskin.Take(lit.time + 100, dict(lit.bodies), inactive=dict(lit.inactive))
    again = sskin.Arena(inactive=2).replay(late).run(60, seed=3)
    assert np.array_equal(list(again.inactive.values()), flags)
    with pytest.raises(ValueError, match="no robot of the take has inactive flags"):
        sskin.Arena().replay(sskin.Take(lit.time, dict(lit.bodies)))


def test_gaits_and_joints_change_during_a_run():
    simulation = sskin.Simulation(sskin.Arena(robots=2, **APART))
    simulation.set_gait("robot1", "u")
    simulation.set_joints(1, [0.5, -1])
    simulation.advance(1.5)
    assert np.allclose(simulation.state().joints, [[-np.pi / 2, np.pi / 2], [0.5, -1]], atol=0.01)

    simulation.set_light([0, 100])  # it stops the gait, and not the command
    simulation.advance(2.5)
    simulation.set_gait(0, "n")
    simulation.advance(0.3)
    assert simulation.state().inactive.tolist() == [True, False]
    assert np.allclose(simulation.state().joints, [[0, 0], [0.5, -1]], atol=0.01)

    simulation.set_light(None)
    simulation.set_joints(1, None)
    simulation.advance(4)
    assert np.allclose(simulation.state().joints[0], [np.pi / 2, -np.pi / 2], atol=0.01)
    assert np.ptp(simulation.take().joints["robot2"][-240:, 0]) > 2.5

    for robot, angles in ((2, [0, 0]), ("robot0", [0, 0]), (0, [0, 90]), (0, [np.nan, 0])):
        with pytest.raises(ValueError, match=r"robot|joint"):
            simulation.set_joints(robot, angles)


def test_the_rings_friction_follows_the_floors_until_it_is_set():
    usual = sskin.Arena()
    twin = pickle.loads(pickle.dumps(usual))
    half = usual.friction / 2
    assert twin.replace(friction=half).ring_friction == pytest.approx(usual.ring_friction / 2)
    own = sskin.Arena(ring_friction=usual.ring_friction)
    assert pickle.loads(pickle.dumps(own)).replace(friction=half).ring_friction == own.ring_friction
    assert sskin.Arena(**usual.parameters) == usual


def test_a_pickle_of_1_0_keeps_its_meaning(data):
    arena = pickle.loads((data / "release-1.0/arena.pickle").read_bytes())
    for each in (arena, pickle.loads(pickle.dumps(arena)), arena.replace(robots=2)):
        assert (each.clearance, each.ring_friction, each.friction) == (0, 0.37, 0.37)
        assert (each.servo_speed, each.ring_thickness, len(each.gait)) == (6.9, 0.008, 2)


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, sskin.Simulation.copy, lambda it: pickle.loads(pickle.dumps(it))],
)
def test_a_copy_of_a_simulation_goes_on_bit_for_bit(duplicate):
    holds = [[0.5, 3, 1], [2, 3, 0]]
    original = sskin.Simulation(sskin.Arena(route=[[1, 1]], holds=holds, ring_mass=0.01), seed=4)
    original.set_gait(1, "circle")
    original.advance(1.2345)
    other = duplicate(original)
    original.advance(3)
    assert other.time < 1.3

    other.advance(3)
    assert same(other.take(), original.take())
    assert other.overlap == original.overlap


FORK = """
import os, signal, threading, sskin
arena = sskin.Arena(frame_rate=1)
simulation = sskin.Simulation(arena)
started = threading.Event()

def work():
    with sskin.progress(lambda done: started.set()):
        simulation.advance(1e6)

threading.Thread(target=work, daemon=True).start()
started.wait()
for _ in range(3):
    if os.fork() == 0:
        signal.alarm(60)
        simulation.advance(0.5)
        straight = sskin.Simulation(arena)
        straight.advance(simulation.time)
        os._exit(int((straight.state().poses != simulation.state().poses).any()))
    assert os.wait()[1] == 0
os._exit(0)
"""


def test_a_child_forked_during_an_advance_gets_a_whole_simulation():
    subprocess.run([sys.executable, "-c", FORK], check=True, timeout=120)


SERVOS = [
    {"servo_speed": 6.9, "servo_torque": 0.04, "servo_inertia": 2e-4, "servo_ramp": 200},
    {"servo_speed": 8.72, "servo_torque": 0.0325, "servo_inertia": 2e-4, "servo_ramp": 1500},
    {"servo_speed": 7.53, "servo_torque": 0.072, "servo_inertia": 5.4e-4, "servo_ramp": 452},
    {},
]


def settled_cycles(angles, milliseconds, servo):
    """The servo angles of a lone robot in degrees, as (cycle, ms, joint), once it has settled."""
    gait = sskin.Gait(np.radians(angles), np.array(milliseconds) / 1e3)
    arena = sskin.Arena(robots=1, ring=0, gait=gait, frame_rate=1000, step_rate=2000, **servo)
    period = sum(milliseconds)
    cycles = max(3000 // period, 2)
    joints = arena.run(5 + cycles * period / 1e3).joints["robot1"][-cycles * period :]
    return np.degrees(joints).reshape(cycles, period, 2) + 90


@pytest.mark.parametrize("servo", SERVOS)
@pytest.mark.parametrize("step", [20, 25, 40, 60])
def test_an_arm_hardly_moves_under_a_fast_alternation(step, servo):
    angles = settled_cycles([[0, 180], [180, 0]], [step, step], servo)
    assert np.abs(angles - 90).max() < 10


@pytest.mark.parametrize("servo", SERVOS)
def test_an_arm_follows_the_mean_of_any_fast_gait(servo):
    random = np.random.default_rng(0)
    for _ in range(25):
        count = random.integers(2, 6)
        times = (20 + random.multinomial(120 - 20 * count, random.dirichlet([1] * (count + 1))))[
            :-1
        ]
        commands = random.uniform(-90, 270, (count, 2)).clip(0, 180)
        angles = settled_cycles(commands, times.tolist(), servo)
        mean = np.average(commands, axis=0, weights=times)
        assert np.abs(angles.mean(axis=(0, 1)) - mean).max() < 10, (commands, times)


@pytest.mark.parametrize("servo", SERVOS)
def test_an_arm_repeats_itself_with_any_gait_and_keeps_within_it(servo):
    random = np.random.default_rng(1)
    for count in [1, 2, 2, 2, 3, 3, 4, 5, 7, 16, 100, 1024]:
        longest = min(random.choice([30, 100, 2000]), 22000 // count)
        times = np.exp(random.uniform(np.log(20), np.log(longest), count)).round().astype(int)
        commands = random.uniform(-90, 270, (count, 2)).clip(0, 180)
        angles = settled_cycles(commands, times.tolist(), servo)
        assert np.ptp(angles, axis=0).max() < 1, (commands, times)
        assert (angles > commands.min(axis=0) - 5).all()
        assert (angles < commands.max(axis=0) + 5).all()
