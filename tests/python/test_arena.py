import pickle
import subprocess
import sys

import numpy as np
import pytest

import sskin

pytestmark = pytest.mark.needs("arena")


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
    copy = pickle.loads(pickle.dumps(arena))
    assert copy == arena != arena.replace(walls=()) != arena.replace(gait="z")
    takes = copy.run_trials(1, 3, seed=9, threads=2, first_trial=4)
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
