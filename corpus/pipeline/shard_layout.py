"""Which clips go into which shard, such that a new version rewrites as little as it can."""

import math
from collections.abc import Mapping, Sequence

SHARD_BYTES = 128 * 2**20
_MOST_SHARDS = 2000  # of one kind; the Hub allows 10,000 files in a folder
_MOST_SMALL = 8  # beyond this many, the small shards that nightly additions leave are merged


def lay_out(sizes: Mapping[str, int], released: Sequence[Sequence[str]]) -> list[list[str]]:
    """The entries of each shard, given every entry's size, in order, and the entries of the last release's shards."""
    target = max(SHARD_BYTES, sum(sizes.values()) // _MOST_SHARDS)
    kept = [list(entries) for entries in released if all(entry in sizes for entry in entries)]
    large = [entries for entries in kept if sum(sizes[entry] for entry in entries) >= target / 2]
    if sum(map(len, kept)) < len(sizes) and len(kept) - len(large) >= _MOST_SMALL:
        kept = large
    placed = {entry for entries in kept for entry in entries}
    loose = {entry: size for entry, size in sizes.items() if entry not in placed}

    total = sum(loose.values())
    count = math.ceil(total / target)
    new: list[list[str]] = [[] for _ in range(count)]
    before = 0
    for entry, size in loose.items():
        new[before * count // total].append(entry)
        before += size
    return kept + [entries for entries in new if entries]
