"""A release's pronunciation dictionary, for Kaldi and for the Montreal Forced Aligner."""

from collections import Counter, defaultdict
from pathlib import Path

from corpus.files import write_whole
from corpus.release.reader import Release
from corpus.text.letters import strip_marks
from corpus.text.phonemes import split_phones, spoken_words
from schemas.errors import AswatError

Dictionary = dict[str, Counter[tuple[str, ...]]]  # how often each word has each pronunciation
_UNKNOWN_SOUND = "spn"  # spoken noise, in both tools


def pronunciations(release: Release, vowelled: bool = False) -> Dictionary:
    """Every way that each word is said in the release: with its case endings, joined to a neighbour, or in pause."""
    table = release.table(["text_diacritized", "phonemes"])
    dictionary: Dictionary = defaultdict(Counter)
    rows = Counter(zip(table["text_diacritized"].to_pylist(), table["phonemes"].to_pylist(), strict=True))
    for (text, phonemes), clips in rows.items():
        for word, sounds in zip(spoken_words(text or ""), (phonemes or "").split(), strict=True):
            phones = (_UNKNOWN_SOUND,) if sounds.startswith("⟨") else tuple(split_phones(sounds))
            dictionary[word if vowelled else strip_marks(word)][phones] += clips
    if not dictionary:
        raise AswatError(f"{release.folder} has no transcripts to make a dictionary from")
    return dict(sorted(dictionary.items()))


def write_mfa(dictionary: Dictionary, path: Path) -> None:
    _write_lines(path, [f"{word}\t{' '.join(phones)}" for word, ways in dictionary.items() for phones in sorted(ways)])


def write_kaldi(dictionary: Dictionary, folder: Path) -> None:
    """The dict folder that utils/prepare_lang.sh reads."""
    entries = [("!SIL", 1.0, "sil"), ("<UNK>", 1.0, _UNKNOWN_SOUND)]
    for word, ways in dictionary.items():
        entries += [(word, max(ways[way] / max(ways.values()), 0.01), " ".join(way)) for way in sorted(ways)]
    phones = {phone for ways in dictionary.values() for way in ways for phone in way}
    _write_lines(folder / "lexicon.txt", [f"{word} {way}" for word, _, way in entries])
    _write_lines(folder / "lexiconp.txt", [f"{word} {chance:.2f} {way}" for word, chance, way in entries])
    _write_lines(folder / "nonsilence_phones.txt", sorted(phones - {_UNKNOWN_SOUND}))
    _write_lines(folder / "silence_phones.txt", ["sil", _UNKNOWN_SOUND])
    _write_lines(folder / "optional_silence.txt", ["sil"])
    _write_lines(folder / "extra_questions.txt", [f"sil {_UNKNOWN_SOUND}"])


def _write_lines(path: Path, lines: list[str]) -> None:
    write_whole(path, "".join(f"{line}\n" for line in lines).encode())
