from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.shard_layout import SHARD_BYTES, lay_out

MB = 2**20


@given(*[st.dictionaries(st.integers(0, 60).map(str), st.integers(1, 200 * MB))] * 2)
def test_every_entry_is_in_exactly_one_shard(earlier, sizes):
    shards = lay_out(sizes, lay_out(earlier, []))
    assert sorted(entry for shard in shards for entry in shard) == sorted(sizes)
    assert all(shards)
    assert lay_out(sizes, shards) == shards


def test_an_edit_rewrites_only_its_shard():
    sizes = {str(n): 10 * MB for n in range(100)}
    before = lay_out(sizes, [])
    sizes["edited"] = sizes.pop("50")
    assert [shard for shard in before if shard not in lay_out(sizes, before)] == [s for s in before if "50" in s]


def test_a_year_of_nightly_additions_leaves_few_shards_and_rewrites_little():
    sizes, shards, written = {}, [], 0
    for night in range(365):
        sizes |= {f"{night}/{n}": MB for n in range(3)}
        before, shards = shards, lay_out(sizes, shards)
        written += sum(len(shard) for shard in shards if shard not in before)
        assert len(shards) <= 9 + 2 * sum(sizes.values()) // SHARD_BYTES
    assert written < 4 * len(sizes)
