"""The README's and the API page's examples, run as they are printed, and the manual's links."""

import re
import shlex
from pathlib import Path

import pytest

from tests.cli.commands import run

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_examples_run_and_print_events(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run("demo", "takes")
    names = {}
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL):
        if language == "python":
            exec(code, names)
        else:
            for _, command, *arguments in map(shlex.split, code.splitlines()):
                run(command, *arguments, *(["--epochs", "6"] if command == "train" else []))
    assert re.search(r"^start (jump|wave|squat|punch)", capsys.readouterr().out, re.MULTILINE)


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
