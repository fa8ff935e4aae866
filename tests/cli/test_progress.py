from itertools import count

from kinecue.cli import progress


def test_outside_a_terminal_a_long_file_gets_a_line_every_ten_seconds(monkeypatch, capsys):
    clock = [0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: clock[0])
    with progress.passing_progress("Tracking") as report:
        for done, clock[0] in zip(range(26), count(1)):
            report("a.mp4", done, 25)
    assert capsys.readouterr().err == "Tracking a.mp4: 40%\nTracking a.mp4: 80%\n"


def test_a_terminal_gets_a_bar_with_the_file_s_name_as_it_is(monkeypatch, capsys):
    from rich.console import Console

    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr(progress, "_console", lambda: Console(stderr=True, force_terminal=True, force_interactive=True))
    monkeypatch.setenv("TERM", "xterm")
    with progress.passing_progress("Tracking") as report:
        report("[/take].mp4", 1, 4)
    shown = capsys.readouterr().err
    assert "Tracking [/take].mp4" in shown and "25%" in shown
