"""Our phonemes against the Halabi corpus's, and against the IPA of the 40 speech commands."""

import csv
import os
import re
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from corpus.text import phonemize
from corpus.text.phonemes import split_phones

_HALABI = dict(
    zip(
        ["<", "^", "j", "H", "*", "$", "S", "D", "T", "Z", "E", "g", "y", "a", "aa", "i", "ii", "u", "uu"],
        ["ʔ", "θ", "dʒ", "ħ", "ð", "ʃ", "sˤ", "dˤ", "tˤ", "ðˤ", "ʕ", "ɣ", "j", "a", "aː", "i", "iː", "u", "uː"],
        strict=True,
    )
)


def halabi_lines(path: Path) -> list[str]:
    return [line.split('"')[3] for line in path.read_text(encoding="utf-8").splitlines()]


def from_halabi(word: str) -> list[str]:
    """Its symbols mark stress and emphasis on vowels, which we don't, and write a long consonant as one phone."""
    phones = []
    for symbol in word.split():
        if symbol[0] in "aiuAIU":
            phones.append(_HALABI[symbol.lower().rstrip("01")])
        else:
            phones += [_HALABI.get(letter, letter) for letter in symbol]
    return phones


def halabi_agreement(folder: Path, pausal: bool, every: int = 1) -> tuple[float, Counter[str]]:
    """One minus the phone edit distance over the corpus's phones, in percent, and the count of each kind of edit."""
    kinds: Counter[str] = Counter()
    total = 0
    sentences, references = (halabi_lines(folder / f"halabi-{name}.txt")[::every] for name in ("sentences", "phonemes"))
    for sentence, reference in zip(sentences, references, strict=True):
        words = [from_halabi(word) for word in reference.split("+")]
        theirs = [phone for word in words for phone in word]
        ours = [phone for word in phonemize(sentence, pausal=pausal).split() for phone in split_phones(word)]
        total += len(theirs)
        for edit, at, our_at in Levenshtein.editops(theirs, ours).as_list():
            wanted, got = theirs[at] if edit != "insert" else "", ours[our_at] if edit != "delete" else ""
            kinds[_kind(wanted, got, from_start=at, from_end=len(theirs) - at)] += 1
    return 100 * (1 - kinds.total() / total), kinds


def _kind(theirs: str, ours: str, from_start: int, from_end: int) -> str:
    if from_end <= 3:
        return "the end of a sentence"
    if from_start <= 1:
        return "the start of a sentence"
    if theirs.rstrip("ː") == ours.rstrip("ː"):
        return "a vowel that we shorten" if theirs.endswith("ː") else "a vowel that we lengthen"
    if not theirs:
        return "a vowel that we add" if ours[0] in "aiu" else "a consonant that we add"
    return "a phone that we leave out" if not ours else "another phone"


def keyword_misses(path: Path) -> tuple[int, list[str]]:
    def comparable(ipa: str) -> str:
        """The dataset's dialect has ʒ for ج and may have s for ص, and it leaves out an initial ʔ."""
        return re.sub("^ʔ|[ /]", "", ipa).replace("dʒ", "ʒ").replace("sˤ", "s")

    rows = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"))
    said = ((row, phonemize(row["text"])) for row in rows)
    return len(rows), [
        f"{r['text']} {ours} for {r['ipa']}" for r, ours in said if comparable(ours) != comparable(r["ipa"])
    ]


def main() -> None:
    folder = Path(os.environ["ASWAT_TEST_DATA"]) / "text"
    for pausal in (True, False):
        agreement, kinds = halabi_agreement(folder, pausal)
        print(f"Halabi, {'with' if pausal else 'without'} pausal forms: {agreement:.2f}% of phones agree")
        for kind, count in kinds.most_common():
            print(f"  {count:5} {kind}")
    count, misses = keyword_misses(folder / "speech-commands-keywords.tsv")
    print(f"Keywords: {count - len(misses)} of {count}", *misses, sep="\n  ")


if __name__ == "__main__":
    main()
