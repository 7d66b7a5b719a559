"""What the papers' full sizes would cost, and the memory that training takes."""

import os
import shutil
import tempfile
import time
from pathlib import Path

import torch

from benchmarks.commands import ASWAT, timed
from benchmarks.recognisers.bench import Bench
from benchmarks.recognisers.workbench import header, row
from corpus import learn
from corpus.learn.networks import Network
from corpus.release.reader import open_release

# Each model's batch here, and the digits that its paper's protocol trains on.
FULL_SIZE = {
    "iraqi-base-cnn": (32, 1800),
    "iraqi-cnn-lstm": (32, 1800),
    "iraqi-base-cnn-lstm": (32, 1800),
    "iraqi-deep-cnn-lstm": (32, 1800),
    "amsvt": (1, 2100),
}


def full_size(bench: Bench) -> None:
    """One timed pass forward and back on one-second clips, multiplied out to the paper's schedule."""
    header("Model", "Parameters", "A clip, forward and back", "The paper's schedule on the digits")
    for model, (batch, clips) in FULL_SIZE.items():
        experiment = learn.load_experiment(model)
        frames = 1 + round(1000 / experiment.features.hop_ms)
        network = Network(experiment, frames, 10).train()
        for _ in range(2):  # the first warms up
            started = time.process_time()
            network(torch.randn(batch, frames, experiment.features.width)).sum().backward()
        seconds = (time.process_time() - started) / batch
        parameters = sum(weights.numel() for weights in network.parameters())
        hours = seconds * clips * experiment.training.epochs / 3600
        row(f"`{model}`", f"{parameters:,}", f"{1000 * seconds:,.0f} ms", f"{hours:,.0f} hours")


def two_cores(bench: Bench) -> None:
    """The whole command by the clock, with its scoring. Run it on a quiet machine."""
    with tempfile.TemporaryDirectory(dir=bench.work) as scratch:
        done = timed(ASWAT, "train", bench.corpus("digits"), "--run", Path(scratch, "run"), "--untracked")
    print(f"\naswat train on the digits: {done.seconds:.0f} s\n{done.output}")


def memory(bench: Bench) -> None:
    """The whole command, for one epoch, with an empty cache of features."""
    header("Corpus", "Clips", "Hours", "Peak memory")
    for name in ("digits-unaugmented", "digits", "words"):
        release = open_release(bench.corpus(name))
        with tempfile.TemporaryDirectory(dir=bench.work) as scratch:
            copy = Path(scratch, "release")  # away from its private folder, and so from its cache
            shutil.copytree(release.folder, copy, copy_function=os.link)
            command = [ASWAT, "train", copy, "--run", Path(scratch, "run")]
            command += ["--untracked", "--set", "training={epochs: 1, min_steps: 0, checks: 1}"]
            peak = timed(*command, environment=os.environ | {"XDG_CACHE_HOME": scratch}).megabytes
        shards = release.manifest.shards
        hours = sum(shard.seconds for shard in shards) / 3600
        row(name, f"{sum(shard.rows for shard in shards):,}", f"{hours:.1f}", f"{peak:.0f} MB")
