"""python -m benchmarks.continuous WORK [TABLE...] --commands FOLDER --verses FOLDER"""

import argparse
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

from benchmarks.continuous import tables
from benchmarks.continuous.bench import Bench

TABLES = ("default", "verses", "language", "hybrid", "models")

parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("work", type=Path, help="keeps the corpora and runs; what is finished is not done again")
parser.add_argument("tables", nargs="*", default=TABLES, help=", ".join(TABLES))
parser.add_argument("--commands", type=Path, required=True, help="the dataset folder of Arabic Speech Commands")
parser.add_argument("--verses", type=Path, required=True, help="a checkout of yazinsai/offline-tarteel")
parser.add_argument("--split", default="test", help="validation, while tuning")
options = parser.parse_args()

torch.set_num_threads(1)
threadpool_limits(1)
bench = Bench(options.work.resolve(), options.commands.resolve(), options.verses.resolve(), options.split)
for table in options.tables:
    getattr(tables, table)(bench)
