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
    "sskin-arena": ([], ["--trials=1", "--duration=1"]),
    "sskin-calibrate": ([], ["--runs=24"]),
    "sskin-design": ([], ["--trials=2", "--duration=1"]),
    "sskin-segment": (["classifier"], ["--set=stride=8"]),
    "sskin-steer": ([], ["--trials=2"]),
}
# What some outputs and tables need besides.
SEARCH = ["--optimize", "--direction=away", "--budget=10"]
NEEDED = {"sskin-design": SEARCH, "result": SEARCH, "check": SEARCH, "progress": SEARCH}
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


@every_program
def test_a_failed_plot_costs_only_the_plot(run, tmp_path, program, brief):
    (tmp_path / "old.svg").write_text("old")
    no_path = os.environ | {"PATH": str(tmp_path)}
    result = run(program, *brief, "-o", "table.csv", "--plot=old.svg", status=1, env=no_path)
    assert "need gnuplot" in result.stderr
    assert (tmp_path / "old.svg").read_text() == "old"
    assert (tmp_path / "table.csv").read_text().count("\n") > 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old.svg", "table.csv"]


@pytest.mark.needs("gnuplot")
def test_a_plot_on_a_full_disk_leaves_the_table(run, tmp_path):
    (tmp_path / "full.svg").symlink_to("/dev/full")
    result = run("sskin-gait", "--plot=full.svg", status=1)
    assert "full.svg: No space" in result.stderr
    assert result.stdout == run("sskin-gait").stdout


@pytest.mark.needs("gnuplot")
def test_an_apostrophe_in_our_own_title_is_drawn(run, tmp_path):
    run("sskin-design", "--ring-mass=100g,200g", "--trials=4", "--duration=1", "--plot=d.svg")
    assert "<svg" in (tmp_path / "d.svg").read_text()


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


def outputs_of(run, program):
    """Each output option that --help lists, a value for it, and the file that it then writes."""
    section = run(program, "--help").stdout.partition("\nOutputs:\n")[2].partition("\n\n")[0]
    for option, kind, text in re.findall(r"(--[\w-]+)=(\w+)(.*(?:\n {28}.*)*)", section):
        name = option[2:] + next(iter(re.findall(r"\.(?:png|gif)", text)), ".csv")
        yield option, name, f"{name}-0.csv" if kind == "PREFIX" else name


@pytest.mark.needs("files", "gnuplot")
@every_program
def test_every_output_passes_the_guard(run, data, tmp_path, program, brief):
    outputs, brief = list(outputs_of(run, program)), brief + NEEDED.get(program, [])
    assert len(outputs) >= 2
    for option, value, name in outputs:
        shutil.copy(data / "takes/wide.csv", tmp_path / name)
        for place, status, words in [("", 2, "add --force"), ("absent/", 1, "cannot write")]:
            result = run(program, *brief, option, place + value, status=status)
            assert words in result.stderr.splitlines()[0]  # and so before any result
            assert result.stdout == ""
        assert filecmp.cmp(tmp_path / name, data / "takes/wide.csv", shallow=False)
        assert [path.name for path in tmp_path.iterdir()] == [name]
        (tmp_path / name).unlink()

    # --force replaces recordings. Without it, a second run replaces all but takes.
    outputs = [output for output in outputs if output[0] != "--changes"]  # it excludes the others
    for _, _, name in outputs:
        shutil.copy(data / "takes/wide.csv", tmp_path / name)
    run(program, *brief, "--force", *(f"{option}={value}" for option, value, _ in outputs))
    for _, _, name in outputs:
        assert not filecmp.cmp(tmp_path / name, data / "takes/wide.csv", shallow=False)
    run(program, *brief, *(f"{option}={name}" for option, value, name in outputs if name == value))


@pytest.mark.parametrize(
    "arguments", [("--gif", "film.mp4"), ("--gif", "film"), ("-o", "table.png")]
)
def test_a_file_holds_what_its_name_says(run, tmp_path, arguments):
    assert arguments[1] in run("sskin-arena", *arguments, status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.needs("files")
def test_a_name_in_gz_is_gzipped_and_opens_again(run, tmp_path):
    brief = "sskin-arena", "--trials=1", "--duration=1"
    table = run(*brief, "--save=a.arena.gz").stdout
    run(*brief, "--arena=a.arena.gz", "--save=a.arena", "-o", "table.csv.gz")
    assert gzip.decompress((tmp_path / "table.csv.gz").read_bytes()).decode() == table
    saved = gzip.decompress((tmp_path / "a.arena.gz").read_bytes())
    assert saved == (tmp_path / "a.arena").read_bytes()


@pytest.mark.needs("files", "classifier")
@pytest.mark.parametrize("name", ["analyze", "fit", "calibrate", "segment", "gait"])
def test_empty_input_is_not_replaced_by_the_example(run, tmp_path, name):
    program, brief = f"sskin-{name}", PROGRAMS[f"sskin-{name}"][1]
    free = ["--free=ring_mass"] if name == "calibrate" else []
    (tmp_path / "table.csv").write_text("old")
    (tmp_path / "empty").touch()
    with (tmp_path / "empty").open() as empty:
        for source in ({"input": ""}, {"stdin": empty}):
            assert "empty" in run(program, *free, "-o", "table.csv", status=1, **source).stderr
    assert (tmp_path / "table.csv").read_text() == "old"

    header, *rows = run(program, *brief, stdin=subprocess.DEVNULL).stdout.splitlines()
    if name != "gait":
        assert header.endswith(",source")
        assert all("example" in row.rpartition(",")[2] for row in rows)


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
    foreign = b"stamp,east,north\n0,1,2\n"
    text = (data / "takes/wide.csv").read_bytes()
    damaged = gzip.compress(text)[:-20], text + bytes(100)  # as a crash leaves them
    for content in (utf16, foreign, b"PK\3\4\x14\0 as a workbook starts", *damaged):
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


@pytest.mark.needs("files")
@every_program
def test_every_kind_of_result_may_be_replaced(run, program, brief):
    listed = re.search("allowed: (.*)", run(program, "--table=?", status=2).stderr)
    tables = listed[1].split(", ") if listed else [None]
    for table in tables[: 6 if program == "sskin-analyze" else None]:  # the rest need more robots
        chosen = ["--table", table, *NEEDED.get(table, [])] if table else []
        run(program, *brief, *chosen, "-o", "table.csv")
        run("sskin-gait", "--list", "-o", "table.csv")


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
    run("sskin-analyze", *names, "--checks=0", "--table=msd", "--plot=a.svg")
    assert "Bob's @home 0" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


@pytest.mark.needs("files")
def test_a_piped_gait_is_not_replaced_by_the_default(run):
    table = run("sskin-gait", "z").stdout
    assert run("sskin-gait", input=table).stdout == table
