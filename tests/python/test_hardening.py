"""Extreme values, other locales and Ctrl-C, across the whole library."""

import os
import signal
import subprocess
import sys

import extremes
import numpy as np
import pytest

import sskin
from sskin._handle import Parameterized

NEEDS = {
    "reader": ["files"],
    "arena": ["arena"],
    "segmenter": ["classifier"],
    "behaviours": ["classifier"],
}


def python(*arguments, **variables):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"} | variables
    command = [sys.executable, "-W", "error", *arguments]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout[-300:] + result.stderr
    return result.stdout


@pytest.mark.parametrize(
    "job",
    [
        pytest.param(job.__name__, marks=pytest.mark.needs(*NEEDS.get(job.__name__, [])))
        for job in extremes.TABLES
    ],
)
def test_extreme_values_give_a_finite_answer_or_an_error(job):
    assert "refused" in python(extremes.__file__, job)


def test_no_parameter_table_is_left_out():
    assert set(Parameterized.__subclasses__()) <= set(extremes.TABLES.values())


HOST_WITH_A_LOCALE = """
import locale, pathlib, sys, warnings
import numpy as np
import sskin

warnings.simplefilter("ignore", sskin.DataWarning)
locale.setlocale(locale.LC_ALL, "")
data, out = map(pathlib.Path, sys.argv[1:])
sskin.read_take(data / "takes/motive_euler.csv").write(out / "take.csv")
sskin.Dynamics.load(data / "segment/version1.model").save(out / "model")
print((out / "take.csv").read_text(), (out / "model").read_text())
print(sskin.fit(data / "fig6c_measured.csv", spreads=True), sskin.Model.describe())
try:
    sskin.ring_masses(sskin.Model(), 0.5)
except sskin.Error as error:
    print(error)
print(locale.str(0.5))
"""


@pytest.mark.needs("files")
def test_a_host_with_decimal_commas_gets_the_same_results(data, tmp_path, decimal_commas):
    plain = python("-c", HOST_WITH_A_LOCALE, data, tmp_path, LC_ALL="C.UTF-8")
    german = python("-c", HOST_WITH_A_LOCALE, data, tmp_path, **decimal_commas)
    assert german == plain.removesuffix("0.5\n") + "0,5\n"


@pytest.fixture
def ctrl_c_soon():
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    yield
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, previous)


@pytest.mark.usefixtures("ctrl_c_soon")
@pytest.mark.parametrize(
    "long_call",
    [
        lambda: sskin.Model(duration=1e8).sample(2.0, 1000, threads=2),
        lambda: sskin.Model(solver="ode").predict(np.arange(1, 1_000_000)),
        lambda: sskin.Plant().run("random", (2, 0), 50, duration=1e5),
        lambda: sskin.Arena(frame_rate=10).measure_trials(1e4, 2),
        pytest.param(
            lambda: sskin.Arena(frame_rate=1).run_trials(1e5, 2), marks=pytest.mark.needs("arena")
        ),
    ],
)
def test_ctrl_c_strikes_inside_the_call(long_call):
    with pytest.raises(KeyboardInterrupt) as caught:
        long_call()
    assert "_watch" in [entry.name for entry in caught.traceback]  # so C had called back
    assert sskin.Model().critical_mass_ratio() > 0


def test_what_a_progress_report_raises_stops_the_call():
    shares = []

    def report(done):
        shares.append(done)
        if len(shares) == 3:
            raise LookupError

    with pytest.raises(LookupError), sskin.progress(report):
        sskin.Model(duration=1e8).sample(2.0, 1000)
    assert shares[0] < shares[1] < shares[2] < 1


def test_a_progress_report_may_call_the_library():
    model = sskin.Model()
    expected = model.sample(2.0, 100, threads=2)
    seen = []

    def report(done):
        seen.append((model.sample(2.0, 100, threads=2) == expected).all())
        if len(seen) == 4:
            raise LookupError

    with pytest.raises(LookupError), sskin.progress(report):
        sskin.Model(duration=1e8).sample(2.0, 1000, threads=2)
    assert seen == [True] * 4


@pytest.mark.needs("tqdm")
@pytest.mark.usefixtures("ctrl_c_soon")
def test_progress_with_no_report_draws_a_bar(capsys):
    with pytest.raises(KeyboardInterrupt), sskin.progress():
        sskin.Model(duration=1e8).sample(2.0, 1000)
    assert "%|" in capsys.readouterr().err
