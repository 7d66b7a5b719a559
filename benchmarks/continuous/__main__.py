"""python -m benchmarks.continuous WORK [TABLE...] --commands FOLDER --verses FOLDER"""

from benchmarks.continuous import tables
from benchmarks.continuous.bench import Bench
from benchmarks.recognisers.workbench import absolute, arguments, use_one_thread

parser = arguments(__doc__, ["default", "verses", "language", "hybrid", "models", "wav2vec2"])
parser.add_argument("--verses", type=absolute, help="a checkout of yazinsai/offline-tarteel")
options = parser.parse_args()

use_one_thread()
bench = Bench(options.work, options.split, options.commands, options.verses)
for table in options.tables:
    getattr(tables, table)(bench)
