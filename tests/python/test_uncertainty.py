"""A calibrated arena's uncertainty: drawn from, changed by hand, saved and pickled."""

import pickle

import numpy as np
import pytest

import sskin

TEXT = """calibration data día 1.csv, b=2.csv
calibration seed 18446744073709551615
calibration verdict accepted
calibration friction 0.4 0.04 0.1 1.6
calibration clearance 0.003 0.0004 0 0.01 -0.8
calibration servo_speed 9 2 4 11 0.5 -0.4
"""
ARENA = sskin.Arena(friction=0.4, clearance=0.003, servo_speed=9, uncertainty=TEXT)


def drawn(arena):
    samples = [arena.sample(index, seed=3) for index in range(1000)]
    return np.array([(np.log(s.friction), s.clearance, s.servo_speed) for s in samples]).T


def test_samples_have_the_errors_correlations_and_ranges():
    friction, clearance, speed = drawn(ARENA)
    assert (friction.mean(), friction.std()) == pytest.approx((np.log(0.4), 0.1), abs=0.01)
    assert (clearance.mean(), clearance.std()) == pytest.approx((0.003, 0.0004), abs=4e-5)
    assert np.corrcoef(friction, clearance)[0, 1] == pytest.approx(-0.8, abs=0.04)
    assert speed.max() == 11
    assert ARENA.sample(5, 1) == ARENA.sample(5, 1) != ARENA.sample(5, 2)
    assert ARENA.sample().uncertainty == ""


def test_a_parameter_changed_by_hand_is_exact(tmp_path):
    changed = ARENA.replace(clearance=0.002)
    friction, clearance, speed = drawn(changed)
    assert set(clearance) == {0.002}
    assert np.corrcoef(friction, speed)[0, 1] == pytest.approx(0.5, abs=0.1)
    assert "clearance" not in changed.uncertainty

    path = tmp_path / "edited.arena"
    ARENA.save(path)
    path.write_bytes(path.read_bytes().replace(b"clearance = 0.003", b"clearance = 0.002"))
    assert sskin.Arena.load(path).uncertainty == changed.uncertainty


def test_files_and_pickles_keep_it(tmp_path):
    assert "calibration data día 1.csv, b=2.csv\n" in ARENA.uncertainty
    ARENA.save(tmp_path / "a.arena")
    for copy in sskin.Arena.load(tmp_path / "a.arena"), pickle.loads(pickle.dumps(ARENA)):
        assert copy.uncertainty == ARENA.uncertainty
        assert copy.sample(7) == ARENA.sample(7)
    assert ARENA.replace(uncertainty="").sample(7) == ARENA


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("friction 0.4", "starts with"),
        ("calibration", "needs a name"),
        ("calibration seed ", "blank"),
        ("calibration frictoin 0.4 0.1 0 1", "frictoin"),
        ("calibration friction 0.4 nan 0 1", "needs a value"),
        ("calibration friction 0.4 0.1 0.5 1", "needs a value"),
        ("calibration friction 0.4 0.1 0 1 0.5", "0 correlations"),
        (TEXT + "calibration friction 0.4 0.1 0 1 0 0 0", "twice"),
    ],
)
def test_a_bad_line_is_named(line, words):
    with pytest.raises(sskin.Error, match=words):
        sskin.Arena(uncertainty=line)
