"""What every installed program promises."""

import os
import pty
import re
import signal
import subprocess
import time

import pytest

import sskin

# Each with the parts that it needs, and arguments that keep the run short.
PROGRAMS = {
    "sskin-fig6c": ([], []),
    "sskin-fig6d": ([], ["--trials=200"]),
    "sskin-gait": ([], []),
    "sskin-fit": ([], []),
    "sskin-analyze": ([], ["--trials=2"]),
    "sskin-arena": (["arena"], ["--trials=1", "--duration=1"]),
    "sskin-segment": (["classifier"], ["--set=stride=8"]),
    "sskin-steer": ([], ["--trials=2"]),
}
every_program = pytest.mark.parametrize(
    ("program", "brief"),
    [
        pytest.param(name, brief, id=name, marks=pytest.mark.needs(*parts))
        for name, (parts, brief) in PROGRAMS.items()
    ],
)


def test_no_program_is_left_out(build):
    built = [path.name for path in (build / "examples").glob("sskin-*") if not path.suffix]
    assert sorted(built) == sorted(PROGRAMS)


@every_program
def test_help_version_and_bad_usage(run, program, brief):
    text = run(program, *brief, "--help").stdout
    assert text.startswith(f"Usage: {program}")
    assert max(map(len, text.splitlines())) <= 80
    assert sskin.__version__ in run(program, "--version").stdout
    for bad, words in [
        ("--bogus", "--bogus"),
        ("--set=bogus=1", "'bogus'"),
        ("--set=bogus", "NAME=VALUE"),
        ("--plot=picture.bmp", ".png"),
        ("--plot", "needs a value"),
    ]:
        result = run(program, bad, status=2)
        assert words in result.stderr
        assert result.stdout == ""


@every_program
def test_a_full_disk_or_a_closed_pipe_is_a_failure(run, program, brief):
    assert "No space" in run(program, *brief, "--output=/dev/full", status=1).stderr
    with open("/dev/full", "w") as full:
        assert "No space" in run(program, *brief, stdout=full, status=1).stderr
    reader, writer = os.pipe()
    os.close(reader)
    run(program, *brief, stdout=writer, status=-signal.SIGPIPE)
    os.close(writer)


@pytest.mark.needs("gnuplot")
@every_program
def test_a_failed_run_leaves_files_as_they_were(run, tmp_path, program, brief):
    (tmp_path / "table.csv").write_text("old")
    (tmp_path / "full.svg").symlink_to("/dev/full")
    result = run(program, *brief, "--output=table.csv", "--plot=full.svg", status=1)
    assert "full.svg" in result.stderr
    assert (tmp_path / "table.csv").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["full.svg", "table.csv"]


@pytest.mark.needs("gnuplot")
@pytest.mark.parametrize(("kind", "mark"), [("png", b"PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")])
def test_any_file_name_can_take_a_plot(run, tmp_path, kind, mark):
    name = f'|it\'s `a` "plot".{kind}'
    run("sskin-fig6c", "--plot", name)
    assert mark in (tmp_path / name).read_bytes()[:8]


@every_program
def test_no_program_follows_the_locale(run, decimal_commas, program, brief):
    plain, german = run(program, *brief), run(program, *brief, env=os.environ | decimal_commas)
    assert (german.stdout, german.stderr) == (plain.stdout, plain.stderr)


def test_progress_shows_on_a_terminal_and_ctrl_c_leaves_nothing(build, tmp_path):
    screen, terminal = pty.openpty()
    command = [build / "examples/sskin-fig6d", "--set=duration=1e7", "--output=table.csv"]
    # A background job inherits an ignored Ctrl-C, which the program would respect.
    command = ["env", "--default-signal=INT", *command]
    with subprocess.Popen(command, cwd=tmp_path, stderr=terminal) as process:
        os.close(terminal)
        shown, deadline = b"", time.monotonic() + 60
        while not re.search(rb"\d%", shown) and time.monotonic() < deadline:
            shown += os.read(screen, 100)
        process.send_signal(signal.SIGINT)
        try:
            process.wait(60)
        finally:
            process.kill()
    os.close(screen)
    assert re.search(rb"\d%", shown)
    assert process.returncode == -signal.SIGINT
    assert not list(tmp_path.iterdir())
