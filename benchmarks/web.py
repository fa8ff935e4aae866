"""What a frame costs in the exported page, apart from MediaPipe.

    python -m benchmarks.web MODEL CAMERA.mjpeg FOLDER_OF_TASK_FILES

MODEL was trained on video. The page's first 200 results of MediaPipe's are timed as they come, then played back and
forth as 30 frames a second, and at the model's own rate, where every frame runs the graph.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from kinecue.runtime.model_file import read_info
from kinecue.web.export import export
from tests.web.test_page import opened

MEASURE = """async (rate) => {
  const { Detector, Tracker } = await import("./kinecue.js");
  const { bodies } = Tracker.prototype, { pushBodies } = Detector.prototype;
  const seen = [], live = [];
  let began;
  await new Promise((enough) => {
    Tracker.prototype.bodies = function (result, time, { width, height }) {
      if (result.landmarks.length) seen.push([result, { width, height }]);
      began = performance.now();
      return bodies.call(this, result, time, { width, height });
    };
    Detector.prototype.pushBodies = async function (found, time) {
      const events = await pushBodies.call(this, found, time);
      live.push([time, performance.now() - began]);
      return seen.length < 200 ? events : new Promise(() => enough()); // The page stops here.
    };
  });
  const detector = await Detector.load("model.onnx", { camera: true }), tracker = new Tracker();
  const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
  const played = [...seen, ...seen.toReversed()];
  let time = 0;
  const play = async (fps) => {
    const rounds = [];
    while (rounds.length < 9) {
      const start = performance.now();
      for (let i = 0; i < 400; i++) {
        const [result, size] = played[i % played.length];
        await pushBodies.call(detector, bodies.call(tracker, result, (time += 1 / fps), size), time);
      }
      rounds.push((performance.now() - start) / 400);
    }
    return median(rounds);
  };
  return {
    "ms a frame, played back at 30 a second": await play(30),
    [`ms a frame, played back at ${rate} a second`]: await play(rate),
    "ms a frame, as they came": median(live.map(([, ms]) => ms)),
    "frames a second, as they came": 1 / median(live.slice(1).map(([time], i) => time - live[i][0])),
  };
}"""

if __name__ == "__main__":
    model, video, tasks = map(Path, sys.argv[1:])
    with TemporaryDirectory() as folder:
        export(model, folder)
        with opened(folder, video.resolve(), tasks.joinpath) as page:
            for name, value in page.evaluate(MEASURE, read_info(model).rate).items():
                print(f"{value:.2f} {name}")
