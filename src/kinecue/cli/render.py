"""`kinecue render`."""

from pathlib import Path
from typing import Any

import click

from kinecue.cli.options import label_options, reading_options
from kinecue.cli.output import emit, printable
from kinecue.cli.progress import passing_progress
from kinecue.cli.sensitivity import sensitivity_option
from kinecue.core.errors import KinecueError, require


@click.command("render")
@click.argument("model")
@click.argument("recording", type=Path, metavar="RECORDING")
@click.option("-o", "--output", required=True, type=Path, metavar="FILE.mp4", help="The video to write.")
@click.option("--overwrite", is_flag=True, help="Let -o replace a file that is not a rendered video.")
@sensitivity_option
@reading_options
@label_options
def command(
    model: str, recording: Path, output: Path, overwrite: bool, sensitivity: dict[str, float], **stated: Any
) -> None:
    """Write a video to check a model by.

    It shows skeletons and ids, events as they fire, and a strip of labels against detections. RECORDING is a video,
    whose footage is kept, or any other recording.
    """
    require("video", "Writing a video", "av")
    from kinecue.io.options import ReadOptions
    from kinecue.models.detector import Detector
    from kinecue.results.render import render
    from kinecue.results.video_file import is_rendered

    if output.suffix.lower() != ".mp4" or (output.exists() and not output.is_file()):
        raise KinecueError(f"{output}: the video is written as MP4. Name a file like check.mp4.")
    if output.exists():
        if recording.exists() and output.samefile(recording):
            raise KinecueError(f"{output}: it would be written over its own source. Give -o another name.")
        if output.stat().st_size and not (overwrite or is_rendered(output)):
            raise KinecueError(f"{output}: it is not a rendered video, so it is kept. Name a new file, or --overwrite.")
    with passing_progress("Rendering") as progress:
        render(Detector(model, sensitivity=sensitivity), recording, output, ReadOptions.of(**stated), progress)
    emit([printable(str(output))])
