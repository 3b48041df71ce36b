"""Faults of tracking that no jump shows, and correct takes that look like them."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import sskin

pytestmark = pytest.mark.filterwarnings("ignore::sskin.DataWarning")
files = pytest.mark.needs("files")


@pytest.fixture(scope="module")
def simulated():
    return sskin.Arena(inactive=1).run(40, seed=3)


@pytest.fixture(scope="module")
def real(shared):
    return sskin.read_take(shared / "trial/take.csv")


def traded(take, first, second, rows):
    take = take[:]
    take[first][rows], take[second][rows] = take[second][rows].copy(), take[first][rows].copy()
    return take


@pytest.mark.parametrize("other", ["robot2", "robot3", "robot4", "robot5"])
@pytest.mark.parametrize("rate", [10, 30, 120])
@pytest.mark.parametrize("hidden", [0, 2])
def test_a_trade_with_the_inactive_robot_is_refused(simulated, other, rate, hidden):
    """It may happen while both are hidden for some seconds."""
    take = traded(simulated[:: 120 // rate], "robot1", other, slice(20 * rate, None))
    for name in ("robot1", other):
        take[name][(20 - hidden) * rate : 20 * rate] = np.nan

    with pytest.raises(sskin.InputError, match="trade") as refusal:
        sskin.analyze(take)
    assert all(f"'{name}'" in str(refusal.value) for name in ("robot1", other))


def test_a_trade_is_refused_when_the_user_names_the_inactive_robot(simulated):
    take = traded(simulated[::4], "robot1", "robot3", slice(600, None))
    with pytest.raises(sskin.InputError, match="'robot1' and 'robot3' trade places at 20 s"):
        sskin.analyze(take, inactive="robot1")


def test_a_trade_that_is_undone_is_a_glitch(simulated):
    found = sskin.analyze(traded(simulated[::4], "robot1", "robot3", slice(600, 615)))
    assert found["glitch_samples"] == 30


def test_a_trade_between_active_robots_only_splits_their_tracks(simulated):
    take = traded(simulated[::4], "robot2", "robot3", slice(600, None))
    assert list(sskin.analyze(take, table="jumps")["splits"]) == [1, 1]
    assert sskin.analyze(take)["v_par"] == sskin.analyze(simulated[::4])["v_par"]


@pytest.mark.parametrize("seconds", [4, 40])
def test_inverted_flags_are_refused(simulated, seconds):
    take = simulated[: 120 * seconds]
    flags = {name: 1 - own for name, own in take.inactive.items()}
    with pytest.raises(sskin.InputError, match="inverted"):
        sskin.analyze(sskin.Take(take.time, take.bodies, flags))


@files
@pytest.mark.parametrize("low", [0, -np.pi / 2])
def test_headings_modulo_pi_are_refused(real, low):
    take = real[::8]
    for name in take.inactive:
        take[name][:, 2] = (take[name][:, 2] - low) % np.pi + low
    with pytest.raises(sskin.InputError, match="modulo pi"):
        sskin.analyze(take)

    for name in take.inactive:
        take[name][:, 2] = np.unwrap(take[name][:, 2], period=np.pi)
    assert sskin.analyze(take)["temperature"] == pytest.approx(0.0118, rel=0.1)


def assert_lost_if_frozen(take, rows):
    frozen, blank = take[:], take[:]
    frozen["ring"][rows], blank["ring"][rows] = take["ring"][rows.start - 1], np.nan
    found, expected = sskin.analyze(frozen), sskin.analyze(blank)

    for name in ("v_par", "duration", "exponent", "lost_samples"):
        assert_array_equal(found[name], expected[name])
    assert any("repeats exactly" in text for text in found.warnings)


@files
@pytest.mark.parametrize("every", [1, 12])
def test_the_real_rings_frozen_minute_is_lost(real, every):
    assert_lost_if_frozen(real[::every], slice(7200 // every, None))


@pytest.mark.parametrize("rows", [slice(1, 900), slice(2000, 2600), slice(2400, None)])
def test_a_frozen_stretch_is_lost_wherever_it_is(simulated, rows):
    assert_lost_if_frozen(simulated, rows)


@pytest.mark.parametrize("settings", [{"ring_fixed": 1}, {"ring_mass": 0.6}, {"ring_mass": 2}])
def test_a_ring_that_sticks_is_not_frozen(settings):
    take = sskin.Arena(inactive=1, **settings).run(60)[::4]
    take["ring"][:] = take["ring"].round(4)
    assert sskin.analyze(take)["lost_samples"] == 0


def test_a_ring_may_rest_while_the_robots_do(simulated):
    take = simulated[:]
    for pose in take.bodies.values():
        pose[2400:] = pose[2400]
    assert sskin.analyze(take)["lost_samples"] == 0


def test_a_heavy_ring_may_leave_the_origin_with_its_longest_step(simulated):
    take = simulated[::12]
    take["ring"][:] *= 0.05
    take["ring"][:3] = 0
    take["ring"][3:, 0] += 0.008
    assert sskin.analyze(take)["jumps"] == 0


def test_a_held_robot_may_lie_at_the_origin(simulated):
    take = simulated[::12]
    origin = take["robot1"][:, :2].copy()
    for pose in take.bodies.values():
        pose[:, :2] -= origin
    assert sskin.analyze(take)["lost_samples"] == 0

    for name in set(take.bodies) - {"robot1"}:
        take[name][:, 0] += 0.5
    with pytest.raises(sskin.InputError, match="'robot1' never leaves"):
        sskin.analyze(take)


def noisy(take, noise):
    take = take[:]
    take["ring"][:, :2] += np.random.default_rng(0).normal(0, noise, (len(take.time), 2))
    return take


@pytest.mark.parametrize("noise", [2e-5, 5e-5])
def test_noise_is_not_counted_as_nudges(noise):
    arena = sskin.Arena(inactive=1, ring_mass=0.03)
    take = arena.run(120)
    clean, found = arena.measure(take), arena.measure(noisy(take, noise))
    assert found.nudge_rate == pytest.approx(clean.nudge_rate, rel=0.25)
    assert found.nudge_size == pytest.approx(clean.nudge_size, rel=0.3)

    fixed = arena.replace(ring_fixed=1)
    assert fixed.measure(noisy(fixed.run(30), noise)).nudge_rate == 0
