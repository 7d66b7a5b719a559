"""Runs a command, and writes its seconds, CPU seconds and peak megabytes to a file: stopwatch.py FILE COMMAND...

A process's peak starts at its parent's, so this small one stands between a benchmark and what it measures.
"""

import os
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    costs, *command = sys.argv[1:]
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - started
    Path(costs).write_text(f"{seconds} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss / 1024}")
    sys.exit(os.waitstatus_to_exitcode(status))
