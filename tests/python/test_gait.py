import io
import os
import pickle
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from conftest import skip

import sskin
from sskin import Gait

SOURCE = Path(__file__).parents[2]


def test_a_built_in_gait():
    assert Gait.names()[0] == "square"
    assert len(Gait.names()) == 11
    square = Gait.named("square")
    np.testing.assert_allclose(np.degrees(square.angles), [[180, 0], [0, 0], [0, 180], [180, 180]])
    assert square.duration.tolist() == [0.4, 0.4, 0.4, 0.3]
    assert square.jitter.tolist() == [0, 0, 0, 0.099]
    assert square.pulse_widths[0].tolist() == [2400e-6, 600e-6]
    assert square.period == 1.5495
    assert square.nudge_rate(4) == pytest.approx(16 / 1.5495)


@pytest.mark.parametrize("name", Gait.names())
def test_a_gait_is_a_value(name):
    gait = Gait.named(name)
    copy = pickle.loads(pickle.dumps(gait))
    assert copy == gait
    assert hash(copy) == hash(gait)
    assert repr(copy) == f"Gait.named({name!r})"
    with pytest.raises(ValueError, match="read-only"):
        copy.angles[0] = 0


def test_an_own_gait():
    gait = Gait(np.radians([[10, 20], [30.04, 40]]), 0.25, jitter=[0, 0.1])
    np.testing.assert_allclose(gait.pulse_widths * 1e6, [[700, 800], [900, 1000]])
    assert repr(gait) == "<Gait of 2 steps, period 0.55 s>"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Gait([], []), "0 steps"),
        (lambda: Gait([[180, 0]], 0.4), "0 to pi rad"),
        (lambda: Gait([[0, 0]], 0), "duration is 0 s"),
        (lambda: Gait([[0, 0]], 400), "duration is 400 s"),
        (lambda: Gait([[0, 0]], [1, 1]), "duration has shape"),
        (lambda: Gait([0, 0], 1), "angles has shape"),
        (lambda: Gait.named("waltz"), "there are: square"),
        (lambda: Gait.named("z").nudge_rate(-1), "active_robots"),
        (lambda: Gait.named("z").play([0, 1, 2], [0, 0]), "light has shape"),
        (lambda: Gait.named("z").play([1, 0]), "must not decrease"),
    ],
)
def test_bad_input_is_refused(call, words):
    with pytest.raises(sskin.InputError, match=words):
        call()


def test_the_forms_of_a_light_signal_agree():
    time = np.arange(0, 12, 0.01)
    lamp = np.where((time > 4.2) & (time < 7.2), 800, 0)
    for light in (lamp, np.column_stack([lamp, 0 * lamp]), np.column_stack([0 * lamp, lamp])):
        played = Gait.named("z").play(time, light)
        # Lit at 4.5 and 5.0 s; then readings 0.4 s apart, dark from 7.4 to 9.0 s.
        np.testing.assert_allclose(time[played.inactive][[0, -1]], [5, 8.99])
        assert (played.angles[played.inactive] == np.pi / 2).all()
    assert Gait.named("z").play([0, 1], 800).inactive[1]
    assert Gait.named("z").play([]).angles.shape == (0, 2)


def test_play_depends_on_the_seed_and_not_on_the_sampling():
    square, time = Gait.named("square"), np.arange(0, 2000, 0.05)
    played = square.play(time, seed=1)
    assert (square.play(time[::97], seed=1).angles == played.angles[::97]).all()
    assert (square.play(time, seed=2).angles != played.angles).any()
    cycles = (np.diff(played.angles[:, 0]) > 0).sum()
    assert abs(cycles - 2000 / square.period) < 4  # the jitter's spread is 0.7 cycles


def test_the_program_prints_the_square_gait(run):
    expected = (
        "servo1_us,servo2_us,duration_ms,jitter_ms\n"
        "2400,600,400,0\n600,600,400,0\n600,2400,400,0\n2400,2400,300,99\n"
    )
    assert run("sskin-gait").stdout == run("sskin-gait", "square").stdout == expected


def test_the_program_lists_the_gaits(run):
    text = io.StringIO(run("sskin-gait", "--list", "--active", 2).stdout)
    table = np.genfromtxt(text, delimiter=",", names=True, dtype=None, encoding="utf-8")
    assert table["name"].tolist() == Gait.names()
    rule = np.where(table["steps"] > 1, 2 * table["steps"] / table["period_s"], 0)
    np.testing.assert_allclose(table["nudge_rate_per_s"], rule)


def test_the_program_takes_an_own_gait(run):
    result = run("sskin-gait", "--step", "0,180,250", "--step", "12.3, 90, 60000, 7")
    assert result.stdout.splitlines()[1:] == ["600,2400,250,0", "723,1500,60000,7"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("waltz", "there are: square"),
        ("z u", "only one"),
        ("z --step 0,0,400", "not both"),
        ("--step 181,0,400", "181 degrees"),
        ("--step nan,0,400", "0 to 180"),
        ("--step 0,0,0", "duration is 0"),
        ("--step 0,0", "such as"),
        ("--step 0,0,400,", "such as"),
        ("--step 0,0,400ms", "such as"),
        ("--step 0,0,400,1,2", "such as"),
        pytest.param("--step 0,0,400 " * 1025, "1024", id="too many steps"),
        ("--list", "--list takes no"),
    ],
)
def test_the_program_refuses_bad_usage_and_keeps_the_header(run, tmp_path, arguments, words):
    (tmp_path / "own.h").write_text("old")
    assert words in run("sskin-gait", *arguments.split(), "--header", "own.h", status=2).stderr
    assert (tmp_path / "own.h").read_text() == "old"


@pytest.mark.needs("gnuplot")
@pytest.mark.parametrize("name", ["square", "circle", "straight"])
def test_the_program_plots(run, tmp_path, name):
    notes = run("sskin-gait", name, "--plot", "gait.svg").stderr.splitlines()
    assert all(line.startswith("sskin-gait: ") for line in notes)  # none is gnuplot's
    picture = (tmp_path / "gait.svg").read_text()
    assert "Servo 2 (degrees)" in picture
    assert "Time (s)" in picture


def random_gait(random):
    steps = random.choice([1, 2, 7, 1024])
    angles = random.uniform(0, np.pi, (steps, 2))
    return Gait(angles, random.uniform(0.02, 60, steps), random.uniform(0, 60, steps))


@pytest.mark.parametrize("name", [pytest.param("g.csv", marks=pytest.mark.needs("files")), "g.h"])
def test_any_gait_comes_back_from_its_file(tmp_path, name):
    random = np.random.default_rng(0)
    for gait in [*map(Gait.named, Gait.names()), *(random_gait(random) for _ in range(20))]:
        gait.save(tmp_path / name)
        assert Gait.load(tmp_path / name) == gait


@pytest.mark.needs("files")
def test_the_program_and_python_share_gait_files(run, tmp_path):
    steps = ["--step", "0,180,450", "--step", "12.3,90,600,7"]
    table = run("sskin-gait", *steps, "--header", "own.inc").stdout
    (tmp_path / "own").write_text(table)
    gait = Gait(np.radians([[0, 180], [12.3, 90]]), [0.45, 0.6], [0, 0.007])
    gait.save(tmp_path / "python.h")
    gait.save(tmp_path / "python.csv")

    assert (tmp_path / "python.h").read_text() == (tmp_path / "own.inc").read_text()
    assert (tmp_path / "python.csv").read_text() == table
    assert run("sskin-gait", "-", input=table).stdout == table
    for name in ("own", "own.inc"):
        assert run("sskin-gait", name).stdout == table
        assert Gait.load(tmp_path / name) == gait
        assert sskin.Arena(gait=[tmp_path / name, str(tmp_path / name)]).gait == gait


HEAD = "servo1_us,servo2_us,duration_ms,jitter_ms\n"
MACRO = "#define SSKIN_GAIT_CUSTOM "


@pytest.mark.needs("files")
@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + HEAD.replace("\n", "\r\n") + "2400,2400,500,0\r\n\r\n600,600,500,0",
        "My gait\nJitter ms;Duration ms;Servo1 us;Servo2 us\n0;500,0;2400;2400\n0;500;600;600\n",
        "," + HEAD + "0,2400.0,2400.0,500.0,0.0\n1,600.0,600.0,500.0,0.0\n",
        "// " + MACRO + "{{600,600},20,0}\n" + MACRO + "{{2400,2400},500,0}, /* {{1,1},1,1} */"
        "\\\r\n { { 600, 600 }, 500, 0 } // the last\n",
    ],
)
def test_gait_files_as_people_save_them(tmp_path, text):
    (tmp_path / "gait").write_bytes(text.encode())
    assert Gait.load(tmp_path / "gait") == Gait.named("z")


@pytest.mark.needs("files")
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEAD + "180,0,400,0\n", "line 2.*pulse of servo 1 is 180 us"),
        (HEAD + "600,600,0.4,0\n", "line 2.*duration"),
        (HEAD + "600,600,400,\n600,600,400,0\n", "line 2.*needs a number"),
        (HEAD.replace("jitter", "jiter") + "600,600,400,9\n", "jitter_ms"),
        (HEAD + "600,600,400,0.099\n", "line 2.*whole ms"),
        (HEAD, "no rows|no data"),
        pytest.param(HEAD + "600,600,400,0\n" * 1025, "1024 steps", id="long"),
        (MACRO + "{{600, 600}, 400, 0}, {{600, 600}, 400", "step 2 is not"),
        (MACRO + "{{600, 600}, 0400, 0}", "step 1 is not"),  # octal to a compiler
        ("#define OTHER 1", "no gait's header"),
    ],
)
def test_a_broken_gait_file_is_refused(tmp_path, text, words):
    (tmp_path / "gait").write_text(text)
    with pytest.raises(sskin.Error, match=words):
        Gait.load(tmp_path / "gait")


def test_a_step_that_is_too_short_for_the_servo_is_told(run):
    # Half a turn at 8.72 rad/s takes 360.3 ms.
    assert "warning" not in run("sskin-gait", "--step", "0,0,361", "--step", "0,180,361").stderr
    assert "warning" not in run("sskin-gait", "square").stderr
    notes = run("sskin-gait", "--step", "0,0,361", "--step", "0,180,360").stderr
    assert "step 2 is too short" in notes
    assert "4 of 4 steps" in run("sskin-gait", "square", "--servo-speed", 5).stderr

    with pytest.warns(sskin.DataWarning, match="step 1 is too short"):
        timing = Gait([[0, 0], [1, 2]], [0.1, 0.3], [0.1, 0]).timing(servo_speed=8)
    np.testing.assert_allclose(timing["needed"], 0.25, rtol=1e-3)
    np.testing.assert_allclose(timing["end"], [0.15, 0.45])


@pytest.fixture
def make(build):
    def run_make(*arguments):
        environment = os.environ | {"MAKEFLAGS": ""}
        command = ["make", "-s", "-C", build, *arguments]
        result = subprocess.run(command, capture_output=True, text=True, env=environment)
        if "needs gcc-avr and avr-libc" in result.stderr:
            skip("needs gcc-avr and avr-libc")
        return result

    return run_make


def test_each_setting_rebuilds_the_firmware(make, run, tmp_path):
    def firmware(*settings):
        result = make("firmware", f"HEX={tmp_path}/robot.hex", *settings)
        assert result.returncode == 0, result.stderr
        return (tmp_path / "robot.hex").read_text()

    run("sskin-gait", "square-reverse", "--header", "own.h")
    settings = [
        "GAIT=square-reverse",
        "SERVO1=D5",
        "SERVO2=D6",
        "SENSOR1=A0",
        "SENSOR2=A2",
        "SEED=1",
    ]
    default, *changed = firmware(), *map(firmware, settings)
    assert len({default, *changed}) == 1 + len(settings)
    assert firmware(f"GAIT={tmp_path}/own.h") == changed[0]
    assert firmware("GAIT=square", "SERVO1=10") == default


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("GAIT=waltz", "there are: square"),
        ("SERVO1=D11", "different pins"),
        ("SERVO2=A6", "SERVO2 must be"),
        ("SERVO1=A1", "sensor pin"),
        ("SENSOR1=5", "A0 to A7"),
        ("SEED=-1", "SEED must be"),
    ],
)
def test_bad_firmware_settings_are_refused(make, tmp_path, setting, words):
    result = make("firmware", f"HEX={tmp_path}/robot.hex", setting)
    assert result.returncode != 0
    assert words in result.stderr
    assert not (tmp_path / "robot.hex").exists()


@pytest.mark.needs("avr-gcc", "files")
def test_the_installed_sources_turn_a_gait_file_into_a_hex_file(make, run, build, tmp_path):
    targets = ["install-dist_firmwareDATA", "install-firmware_gaitDATA"]
    assert make(*targets, f"pkgdatadir={tmp_path}/share/sskin").returncode == 0
    assert make("firmware", "GAIT=diamond", f"HEX={tmp_path}/expected.hex").returncode == 0
    (tmp_path / "bin").symlink_to(build / "examples")
    run("sskin-gait", "diamond", "-o", "my gait.csv")

    command = ["make", "-f", tmp_path / "share/sskin/firmware/firmware.mk", "GAIT=my gait.csv"]
    subprocess.run(command, cwd=tmp_path, check=True, env=os.environ | {"MAKEFLAGS": ""})
    assert (tmp_path / "firmware.hex").read_text() == (tmp_path / "expected.hex").read_text()


@pytest.mark.needs("avr-gcc")
def test_the_sequencer_needs_no_libc_and_no_floating_point(tmp_path):
    sources = [SOURCE / "lib/gait" / name for name in ("light.c", "sequencer.c")]
    flags = ["-mmcu=atmega328p", "-std=gnu11", "-Os", "-ffreestanding", "-nostdlib", "-r"]
    subprocess.run(
        ["avr-gcc", *flags, f"-I{SOURCE}/lib", *sources, "-o", tmp_path / "o"], check=True
    )
    needed = subprocess.check_output(["avr-nm", "-u", tmp_path / "o"], text=True).split()[1::2]
    assert set(needed) <= {"__mulsi3", "__udivmodsi4"}  # the compiler's own integer arithmetic


@pytest.mark.needs("zip")
def test_the_arduino_library_holds_the_same_sources(make, build):
    assert make("arduino-library").returncode == 0
    with zipfile.ZipFile(build / "SskinGait.zip") as library:
        for name in ("light.c", "sequencer.c", "table.h"):
            packed = library.read(f"SskinGait/src/gait/{name}")
            assert packed == (SOURCE / "lib/gait" / name).read_bytes()
        assert f"version={sskin.__version__}\n" in (
            library.read("SskinGait/library.properties").decode()
        )
        assert "SskinGait/examples/Phototaxis/Phototaxis.ino" in library.namelist()
