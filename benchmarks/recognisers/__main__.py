"""python -m benchmarks.recognisers WORK [TABLE...] --commands FOLDER --letters FOLDER"""

from benchmarks.recognisers import accuracy, cost, noise
from benchmarks.recognisers.bench import Bench
from benchmarks.recognisers.workbench import absolute, arguments, use_one_thread

TABLES = {
    "default": accuracy.default,
    "papers": accuracy.papers,
    "leakage": accuracy.leakage,
    "noise": noise.denoising_and_augmentation,
    "full-size": cost.full_size,
    "two-cores": cost.two_cores,
    "memory": cost.memory,
}

parser = arguments(__doc__, list(TABLES))
parser.add_argument("--letters", type=absolute, help="the 28 letters, a folder each")
options = parser.parse_args()

use_one_thread()
bench = Bench(options.work, options.split, options.commands, options.letters)
for table in options.tables:
    TABLES[table](bench)
