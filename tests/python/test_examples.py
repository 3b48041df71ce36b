"""The short examples run, and print numbers that are known another way."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import sskin

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
ROBOT, ARM, BRAKING = 0.03478, 0.00358, 9.81 * 0.37  # kg, kg, and g mu in m/s^2


def numbers(text):
    return [float(number) for number in re.findall(r"(?<![\w.])[-+]?\d+\.\d+(?:e[-+]\d+)?", text)]


def script(name, *arguments, flags=()):
    command = [sys.executable, *flags, EXAMPLES / name, *arguments]
    return subprocess.check_output(command, text=True, timeout=300)


def test_each_is_short_and_is_run_by_a_test():
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
    for path in {*EXAMPLES.glob("*.c"), *EXAMPLES.glob("*.py")} - {EXAMPLES / "sweep.py"}:
        if path.name == "plot_scripts.c":  # left by a build in the source tree
            continue
        assert len(path.read_text().splitlines()) < 60, path.name
        assert re.search(rf'["/]{path.name.removesuffix(".c")}"', tests), path.name


def test_predict_in_c_python_and_plain_ctypes(run):
    drifts = pytest.approx(
        1e3 * sskin.Model(contact_fraction=0.9).predict([0.3, 1, 3.5]).mean_par, abs=5e-4
    )
    packaged = numbers(script("predict.py"))[1:9:3]
    plain = numbers(script("plain_ctypes.py", os.environ["SSKIN_LIBRARY"], flags=["-I", "-S"]))
    assert packaged == drifts
    assert plain[1::2] == drifts
    assert numbers(run("predict").stdout) == packaged[2:]


def test_the_piston_ends_at_rest_after_the_closed_forms_step(run):
    step, stop_time, *history = numbers(run("piston").stdout)
    assert step == pytest.approx(1e3 * sskin.Model().predict(ROBOT / 0.068).r_a, abs=1e-4)
    assert history[-4:-2] == pytest.approx([stop_time, step], abs=1e-3)


def test_a_stroke_that_slows_evenly_has_a_step_in_closed_form():
    def step(boundary):
        body = ROBOT - 2 * ARM
        slope = (ROBOT - boundary) * BRAKING - body * 6
        stop = min(-body * 0.6 / slope, 0.1)
        return 1e3 * (body * 0.6 * stop + slope * stop**2 / 2) / (ARM + body + boundary)

    printed = np.reshape(numbers(script("own_stroke.py")), (3, 3))
    for ring, (alone, loaded, _) in zip((0.2, 0.068, 0.01), printed, strict=True):
        assert [alone, loaded] == pytest.approx([step(ring), step(ring + ROBOT)], abs=1e-4)


def test_sampled_trials_have_the_models_moments(run):
    mean, spread, sampled_mean, sampled_spread = numbers(run("sample").stdout)
    assert [sampled_mean, sampled_spread] == pytest.approx(
        [mean, spread], abs=4 * spread / 100_000**0.5
    )


def test_the_fit_finds_the_reference_values():
    *values, chi2, _, reversal, _ = numbers(script("fit.py"))
    assert values == pytest.approx([0.845981, 0.01759, 0.799555, 0.03876], abs=1e-4)
    assert [chi2, reversal] == pytest.approx([3.05169, 0.820974], abs=5e-3)


@pytest.mark.needs("files")
def test_a_simulated_recording_is_measured_as_in_python(run, tmp_path):
    (tmp_path / "take.csv").write_text(run("arena").stdout)
    printed = dict(line.split()[:2] for line in run("recording", "take.csv").stdout.splitlines())

    expected = sskin.analyze(sskin.Arena(ring_mass=0.068, inactive=1).run(60, seed=1))
    assert len(printed) == 5
    for name, value in printed.items():
        assert float(value) == pytest.approx(expected[name], rel=1e-5)
    assert "missing.csv" in run("recording", "missing.csv", status=1).stderr


def test_joints_follow_a_gait_of_ones_own_and_then_a_command():
    lowest, highest, *commanded = numbers(script("own_gaits.py"))
    assert [lowest, highest] == pytest.approx([-60, 60], abs=8)
    assert commanded == pytest.approx([30, -30], abs=3)


@pytest.mark.needs("matplotlib")
def test_rattling_falls_only_under_the_periodic_drive(tmp_path):
    first, last, random_first, random_last = numbers(script("rattling.py", tmp_path / "r.png"))
    assert last < first - 5
    assert random_last == pytest.approx(random_first, abs=2)
    assert (tmp_path / "r.png").stat().st_size > 0
