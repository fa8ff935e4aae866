from pathlib import Path

import pytest

from kinecue.core.questions import ask
from kinecue.studio.wording import for_page

FOLDER = Path("project").absolute()


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            f"{FOLDER / 'a.csv'}: it has no rate. Give --fps 30.",
            "a.csv: it has no rate. Give fps = 30 in kinecue.toml.",
        ),
        ("too few joints. Train with --joints.", "Too few joints. Train with “Joints” under Settings."),
        ("it is slow. Try --jobs 2. Or wait.", "It is slow. Or wait."),
        ("my--take.csv: it is empty.", "my--take.csv: it is empty."),
        (
            ask(FOLDER / "a", "it has no rate.", "fps", example=30),
            "a: it has no rate. Open its take under Label to answer that.",
        ),
    ],
)
def test_a_message_names_takes_and_fields(message, expected):
    assert for_page(message, FOLDER) == expected
