"""The commands in two pages of the manual, run as they are printed."""

import re
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.cli.commands import run

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.slow
@pytest.mark.parametrize(("page", "extra"), [("commands.md", "torch"), ("many-recordings.md", "distributed")])
def test_every_example_runs(page, extra, tmp_path, monkeypatch):
    pytest.importorskip(extra)
    monkeypatch.chdir(tmp_path)
    script = "".join(re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL))
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        script = script.replace("8787", "0").replace("8786", str(free.getsockname()[1]))
    lines = [shlex.split(line) for line in script.splitlines()]
    assert len(lines) > 5
    with ExitStack() as stack:
        for program, *arguments in lines:
            if program == "dask":
                server = stack.enter_context(subprocess.Popen([sys.executable, "-m", "dask", *arguments]))
                stack.callback(server.terminate)
            else:
                assert program == "kinecue"
                result = run(*arguments)
                assert result.stdout or result.stderr
