"""Reproduces the paper on OAD, and prints the tables of docs/paper.md: `python -m benchmarks.paper OAD`.

Each training's result is kept in `--results`, and its features in the cache, so an interrupted run resumes.
"""

import argparse
import json
import statistics
import tempfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import onnx
import torch

from benchmarks import paper_published as published
from kinecue.core.events import BACKGROUND
from kinecue.core.files import replacing
from kinecue.evaluation.evaluate import evaluate_windows
from kinecue.evaluation.outcome import respelled
from kinecue.models.kinds import train_options
from kinecue.models.vgg16.encoding.orders import ORDERS
from kinecue.models.vgg16.encoding.resize import RESIZES
from kinecue.models.vgg16.fit.graph import build
from kinecue.models.vgg16.fit.recipe import learn
from kinecue.models.vgg16.paper_protocol import whole_windows
from kinecue.models.vgg16.scorer import load_network
from kinecue.takes.discovery import load_takes
from kinecue.training.pipeline import plan

STRENGTHS = (0.0, 1e-4, 1e-3, 1e-2)
SEEDS = (0, 1, 2)
# Every tenth test window is over 1,000 of them.
FP32_STRIDE = 10


class Experiments:
    def __init__(self, oad, results):
        self.train = respelled(load_takes([oad], "train"))
        self.classes = tuple(sorted({segment.label for take in self.train for segment in take.segments}))
        self.test = respelled(load_takes([oad], "test"), self.classes)
        self.path = results
        self.results = json.loads(results.read_text()) if results.exists() else {}

    def run(self, *, held_out=False, against_fp32=False, **settings):
        """Train and test. With `held_out`, every fifth training recording takes the place of the test split."""
        key = json.dumps({"held_out": held_out, "against_fp32": against_fp32, **settings}, sort_keys=True)
        if key not in self.results:
            train, test = self.train, self.test
            if held_out:
                train, test = [take for i, take in enumerate(train) if i % 5], train[::5]
            options = train_options(model="vgg16", protocol="paper", window=40, **settings)
            self.results[key] = self._measure(train, test, options, against_fp32)
            with replacing(self.path) as scratch:
                scratch.write_text(json.dumps(self.results))
        return self.results[key]

    def _measure(self, train, test, options, against_fp32):
        # This is what `kinecue.train` does. It is spelled out because the fp32 network needs the unrounded layers.
        convolutions, head, info = learn(plan(train, options)[0])
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "model.onnx"
            onnx.save(build(convolutions, head), path)
            evaluation = evaluate_windows(
                path, info, test, stride=options.settings.stride, threads=torch.get_num_threads()
            )
        result = {
            "accuracy": evaluation.action_accuracy,
            "confusion": evaluation.action_confusion[1:, 1:].tolist(),
            "windows": sum(info.details["windows"]),
            "validation": info.details["validation_accuracy"],
            "small_weights": float(np.mean(np.abs(head[-1].weight) < 1e-3)),
        }
        return result | _against_fp32(convolutions, head, info, test) if against_fp32 else result


def _against_fp32(convolutions, head, info, takes):
    """One trained network, whole and without the cache, in both precisions."""
    sample = [
        windows for take in takes for windows in whole_windows(take, info, (BACKGROUND, *info.classes), FP32_STRIDE)
    ]
    true = np.concatenate([windows.labels for windows in sample])
    exact = [[replace(layer, peak=None) for layer in layers] for layers in (convolutions, head)]
    answers = {}
    for name, layers in {"int8": (convolutions, head), "fp32": exact}.items():
        network = load_network(build(*layers).SerializeToString(), info.details["resize"], torch.get_num_threads())
        answers[name] = np.array([network(picture).argmax() + 1 for each in sample for picture in each.pictures()])
    accuracies = {name: float(np.mean(given == true)) for name, given in answers.items()}
    return accuracies | {"sample": len(true), "agreement": float(np.mean(answers["int8"] == answers["fp32"]))}


def table(title, header, rows):
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def percent(share):
    return f"{100 * share:.2f}%"


def choose_l1(experiments, epochs, stride):
    runs = {l1: experiments.run(held_out=True, epochs=epochs, stride=stride, l1=l1) for l1 in STRENGTHS}
    rows = [(f"{l1:g}", percent(run["accuracy"])) for l1, run in runs.items()]
    title = f"L1 on held-out training recordings, {epochs} epochs, stride {stride}"
    table(title, ["Strength", "Action accuracy"], rows)
    return max(STRENGTHS[1:], key=lambda l1: runs[l1]["accuracy"])


def table_3(plain, sparse, l1, epochs):
    rows = [(name, f"{figure}%", "", "") for name, figure in published.COMPETITORS.items()]
    for name, run, figure in zip(("No L1", f"L1 at {l1:g}"), (plain, sparse), published.ACCURACY, strict=True):
        best = max(run["validation"])
        epoch = len(run["validation"]) - run["validation"][::-1].index(best)
        rows.append((name, f"{figure}%", percent(run["accuracy"]), f"{percent(best)}, epoch {epoch}"))
    title = f"Table 3, {epochs} epochs, {plain['windows']} training and {np.sum(plain['confusion'])} test windows"
    table(title, ["Method", "Published", "Here", "Best validation accuracy"], rows)
    print(f"\nLast-layer weights under 0.001: {percent(plain['small_weights'])}, {percent(sparse['small_weights'])}.")
    rows = [(name, percent(plain[name])) for name in ("fp32", "int8", "agreement")]
    table(f"int8 against fp32, no L1, {plain['sample']} test windows", ["", "Action accuracy"], rows)


def table_4_and_figure_8(plain, sparse, classes):
    names = [name.lower() for name in classes]
    order = [names.index(name) for name in published.F1]
    matrices = [np.array(run["confusion"])[np.ix_(order, order)] for run in (plain, sparse)]
    ours = np.transpose([2 * matrix.diagonal() / (matrix.sum(axis=0) + matrix.sum(axis=1)) for matrix in matrices])
    figures = np.hstack([list(published.F1.values()), ours])
    figures = zip([*published.F1, "mean"], [*figures, figures.mean(axis=0)], strict=True)
    rows = [(name, *(f"{f1:.2f}" for f1 in row)) for name, row in figures]
    table("Table 4", ["Class", *published.F1_METHODS, "Here, no L1", "Here, L1"], rows)
    shares = 100 * matrices[1] / matrices[1].sum(axis=1, keepdims=True)
    rows = [
        (f"{i + 1} {name}", *(f"**{share:.1f}**" if i == j else f"{share:.1f}" for j, share in enumerate(shares[i])))
        for i, name in enumerate(published.F1)
    ]
    table("Figure 8, with L1, in percent of each true class", ["True class", *range(1, len(rows) + 1)], rows)


def table_1(experiments, epochs, stride):
    def accuracy(order, resize, seed):
        return experiments.run(epochs=epochs, stride=stride, order=order, resize=resize, seed=seed)["accuracy"]

    rows = [
        (order, resize, f"{published.ENCODINGS[order, resize]}%", percent(accuracy(order, resize, SEEDS[0])))
        for order, resize in product(ORDERS, RESIZES)
    ]
    table(f"Table 1, {epochs} epochs, stride {stride}", ["Order", "Resize", "Published, UOW", "Here, OAD"], rows)
    runs = {order: [accuracy(order, "bilinear", seed) for seed in SEEDS] for order in ("foot-to-foot", "none")}
    spreads = {order: max(seeds) - min(seeds) for order, seeds in runs.items()}
    rows = [
        (order, *map(percent, seeds), percent(statistics.mean(seeds)), f"{100 * spreads[order]:.2f}")
        for order, seeds in runs.items()
    ]
    table("Seeds", ["Order", *(f"Seed {seed}" for seed in SEEDS), "Mean", "Range, points"], rows)
    gain = statistics.mean(runs["foot-to-foot"]) - statistics.mean(runs["none"])
    verdict = "exceeds" if abs(gain) > max(spreads.values()) else "does not exceed"
    print(f"\nFoot to foot minus none: {100 * gain:+.2f} points, which {verdict} the larger range.")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oad", help="OAD's root folder")
    parser.add_argument("--epochs", type=int, default=4, help="for Tables 3 and 4; the paper ran 100")
    effort = {"type": int, "nargs": 2, "metavar": ("EPOCHS", "STRIDE")}
    parser.add_argument("--l1-search", default=(3, 3), help="for the choice of L1's strength", **effort)
    parser.add_argument("--table-1", default=(5, 40), help="for Table 1 and the seeds; the paper's are 100 1", **effort)
    parser.add_argument("--results", type=Path, default=Path("build/paper.json"), help="delete it to train again")
    args = parser.parse_args(arguments)
    experiments = Experiments(args.oad, args.results)
    plain = experiments.run(epochs=args.epochs, against_fp32=True)
    l1 = choose_l1(experiments, *args.l1_search)
    sparse = experiments.run(epochs=args.epochs, l1=l1)
    table_3(plain, sparse, l1, args.epochs)
    table_4_and_figure_8(plain, sparse, experiments.classes)
    table_1(experiments, *args.table_1)


if __name__ == "__main__":
    main()
