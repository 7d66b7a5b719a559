"""python -m benchmarks.recognisers WORK [TABLE...] --commands FOLDER --letters FOLDER"""

import argparse
import os
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

from benchmarks.recognisers import accuracy, cost, noise
from benchmarks.recognisers.bench import Bench

TABLES = {
    "default": accuracy.default,
    "papers": accuracy.papers,
    "leakage": accuracy.leakage,
    "noise": noise.denoising_and_augmentation,
    "full-size": cost.full_size,
    "two-cores": cost.two_cores,
    "memory": cost.memory,
}

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("work", type=Path, help="keeps the corpora and runs; what is finished is not done again")
parser.add_argument("tables", nargs="*", default=list(TABLES), help=", ".join(TABLES))
parser.add_argument("--commands", type=Path, help="the dataset folder of Arabic Speech Commands")
parser.add_argument("--letters", type=Path, help="the 28 letters, a folder each")
parser.add_argument("--split", default="test", help="validation, while tuning")
options = parser.parse_args()

torch.set_num_threads(1)
threadpool_limits(1)
data = Path(os.environ["ASWAT_TEST_DATA"]).resolve()
bench = Bench(options.work.resolve(), data, options.commands, options.letters, options.split)
for table in options.tables:
    TABLES[table](bench)
