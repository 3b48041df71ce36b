"""What every installed program promises."""

import filecmp
import gzip
import os
import pty
import re
import shutil
import signal
import struct
import subprocess
import time
from xml.etree import ElementTree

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
    "sskin-calibrate": ([], ["--runs=24"]),
    "sskin-design": ([], ["--trials=2", "--duration=1"]),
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


@every_program
def test_a_descriptor_is_added_to_and_a_link_written_through(run, tmp_path, program, brief):
    log, link = tmp_path / "log.csv", tmp_path / "link.csv"
    link.symlink_to("absent.csv")
    run(program, *brief, "-o", link)
    assert link.is_symlink()

    log.write_text("old\n")
    with log.open("a") as stream:
        run(program, *brief, "-o", "/dev/stdout", stdout=stream)
    assert log.read_text() == "old\n" + (tmp_path / "absent.csv").read_text()


@pytest.mark.needs("files")
@every_program
def test_no_table_replaces_a_recording(run, data, tmp_path, program, brief):
    path = shutil.copy(data / "takes/wide.csv", tmp_path)
    assert "recording" in run(program, *brief, "-o", path, status=2).stderr
    assert filecmp.cmp(path, data / "takes/wide.csv", shallow=False)


@pytest.mark.needs("files")
def test_a_recording_of_any_form_is_spared(run, data, tmp_path):
    paths = [*data.glob("takes/*.csv"), *data.glob("forms/*")]
    for path in (path for path in paths if path.name != "expected.csv"):
        for content in (path.read_bytes(), gzip.compress(path.read_bytes())):
            (tmp_path / "run").write_bytes(content)
            run("sskin-gait", "-o", "run", status=2)
            assert (tmp_path / "run").read_bytes() == content


@pytest.mark.needs("files")
def test_a_recording_that_cannot_be_read_is_spared(run, data, tmp_path):
    utf16 = (data / "takes/wide.csv").read_text().encode("utf-16")
    for content in (utf16, b"PK\3\4\x14\0 as a workbook starts"):
        (tmp_path / "run").write_bytes(content)
        run("sskin-gait", "-o", "run", status=2)
        assert (tmp_path / "run").read_bytes() == content


@pytest.mark.needs("files")
def test_a_forgotten_output_name_loses_no_input(run, data, tmp_path):
    rows = (data / "takes/wide.csv").read_text().splitlines()
    for name in ("run1.csv", "run2.csv"):
        (tmp_path / name).write_text("\n".join([",".join("abcdefgh"), *rows[1:]]))
    settings = ["--columns", rows[0], "--set=scale=1", "--table=paths"]
    run("sskin-analyze", *settings, "-o", "run1.csv", "run2.csv", status=2)
    assert filecmp.cmp(tmp_path / "run1.csv", tmp_path / "run2.csv", shallow=False)

    shutil.copy(data / "takes/long.csv", tmp_path / "run1.csv")
    run("sskin-analyze", *settings, "-o", "run1.csv", "run2.csv", status=2)
    for table in ("paths", "paths", "lost"):
        run("sskin-analyze", data / "takes/wide.csv", "--table", table, "-o", "table.csv")


@pytest.mark.needs("gnuplot")
def test_one_file_cannot_be_two_outputs(run, tmp_path):
    (tmp_path / "link").symlink_to("a.svg")
    assert "two outputs" in run("sskin-fig6c", "-o", "link", "--plot=./a.svg", status=2).stderr
    assert not (tmp_path / "a.svg").exists()


@every_program
def test_a_parameter_cannot_be_set_twice(run, program, brief):
    listed = run(program, "--help").stdout.partition("\nParameters")[2]
    setting = re.search(r"^  (\w+=\S+)", listed, re.MULTILINE)
    words = "given twice" if setting else "no parameter"
    twice = ["--set", setting[1] if setting else "a=1"] * 2
    assert words in run(program, *twice, status=2).stderr


@pytest.mark.needs("files")
@pytest.mark.parametrize(
    ("program", "name"),
    [("sskin-fit", "release-1.0/arena_trials.csv"), ("sskin-analyze", "takes/wide.csv")],
)
def test_standard_input_is_read_like_a_file(run, data, program, name):
    def last_cells(*arguments, **options):
        lines = run(program, *arguments, text=False, **options).stdout.splitlines()
        return [line.partition(b",")[2] for line in lines]

    content, expected = (data / name).read_bytes(), last_cells(data / name)
    assert last_cells("-", input=content) == expected
    assert last_cells(input=content) == expected
    assert last_cells(input=gzip.compress(content)) == expected
    with (data / name).open() as file:
        assert last_cells(stdin=file) == expected
    assert last_cells(stdin=subprocess.DEVNULL) != expected


@pytest.mark.needs("gnuplot")
def test_a_plot_takes_a_size(run, tmp_path):
    run("sskin-fig6c", "--plot=a.png", "--plot-size=7.62x5.08cm")
    assert struct.unpack(">II", (tmp_path / "a.png").read_bytes()[16:24]) == (600, 400)
    assert "inches" in run("sskin-fig6c", "--plot=a.png", "--plot-size=800x600", status=2).stderr


@pytest.mark.needs("files", "gnuplot")
def test_long_names_with_apostrophes_and_at_signs_are_drawn(run, data, tmp_path):
    names = [f"Bob's @home {i} {'é' * 110}.csv" for i in range(6)]
    for name in names:
        shutil.copy(data / "takes/wide.csv", tmp_path / name)
    run("sskin-analyze", *names, "--table=msd", "--plot=a.svg")
    assert "Bob's @home 0" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


@pytest.mark.needs("files")
def test_a_piped_gait_is_not_replaced_by_the_default(run):
    table = run("sskin-gait", "z").stdout
    assert run("sskin-gait", input=table).stdout == table
