"""Rawi, the diacritization model in the text2tashkeel package: the chance of each mark on each letter.

Its own decoder respells hamzas and drops symbols, so only its weights are used. Every text runs alone: a batch
is barely faster, and its shared int8 scale would make a result depend on the other texts.
"""

import json
import unicodedata
from functools import cache
from importlib.resources import files

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from corpus.text.letters import DAGGER_ALIF, DAMMA, DAMMATAN, FATHA, FATHATAN, KASRA, KASRATAN, SHADDA, SUKUN

_VOWELS = ("", FATHA, DAMMA, KASRA, FATHATAN, DAMMATAN, KASRATAN)
CHOICES = (*_VOWELS, SUKUN, *(vowel + SHADDA for vowel in _VOWELS))
Chances = NDArray[np.float32]

_WINDOW, _CONTEXT = 400, 30  # in characters; they bound the memory that a long line takes
# The model reads backwards too, and errs far less all along a line when that pass starts in padding.
_PADDING = 8
_SEATS = ("", "\u0653", "\u0654", "\u0655")  # no hamza, madda, hamza above, hamza below
_ANY_SEAT = len(_SEATS)
_SEAT_OF = {"آ": 1, "أ": 2, "ؤ": 2, "ئ": 2, "إ": 3, "ا": _ANY_SEAT}
# The model has hardly seen dialect letters, so it is shown their nearest standard ones.
_STANDARD_LETTERS = dict(zip("گڨڭݣچپڤڥژ", "ققققكبففج", strict=True))


def predict(text: str) -> Chances:
    """A row for each character of unmarked text, and a column for each of CHOICES.

    The model is blind to hamzas and guesses them with the vowels, so guesses that contradict the text are ruled out.
    A bare alif may be a hamza that the writer left out.
    """
    rows = []
    for start in range(0, len(text), _WINDOW):
        before = min(start, _CONTEXT)
        window = text[start - before : start + _WINDOW + _CONTEXT]
        rows.append(_run(window)[before : before + _WINDOW])
    return np.concatenate(rows)


def _run(text: str) -> Chances:
    ids, allowed, to_choices = _vocabulary()
    padded = np.array([[ids.get(char, ids["<UNK>"]) for char in text] + [ids["<PAD>"]] * _PADDING], np.int64)
    # One head says whether there is a mark, and the other which.
    presence, value = (output[0, : len(text)] for output in _session().run(None, {"input": padded}))
    marked = 1 / (1 + np.exp(-presence.clip(-15, 15)))
    chances = np.exp(value - value.max(axis=1, keepdims=True))
    chances[:, 0] = 0
    chances *= (marked / (chances.sum(axis=1) + 1e-20))[:, None]
    chances[:, 0] = 1 - marked
    chances = (chances * allowed[[_SEAT_OF.get(char, 0) for char in text]]) @ to_choices + np.float32(1e-20)
    return chances / chances.sum(axis=1, keepdims=True)


@cache
def _session() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    weights = files("text2tashkeel") / "models" / "rawi_v3.int8.onnx"
    return onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])


@cache
def _vocabulary() -> tuple[dict[str, int], Chances, Chances]:
    """The characters' ids, the model's classes that fit each hamza seat, and each class as one of CHOICES."""
    vocabulary = json.loads((files("text2tashkeel") / "models" / "rawi_v2.vocab.json").read_bytes())
    ids, classes = vocabulary["char_to_idx"], vocabulary["diac_to_idx"]
    ids |= {letter: ids[unicodedata.normalize("NFD", letter)[0]] for letter in _SEAT_OF}
    ids |= {letter: ids[standard] for letter, standard in _STANDARD_LETTERS.items()}
    allowed = np.zeros((_ANY_SEAT + 1, len(classes)), np.float32)
    to_choices = np.zeros((len(classes), len(CHOICES)), np.float32)
    for marks, index in classes.items():
        seat = next((seat for seat in _SEATS[1:] if seat in marks), "")
        allowed[[_SEATS.index(seat), _ANY_SEAT], index] = 1
        choice = "".join(sorted(set(marks) - {seat, DAGGER_ALIF}))
        if choice in CHOICES:
            to_choices[index, CHOICES.index(choice)] = 1
    return ids, allowed, to_choices
