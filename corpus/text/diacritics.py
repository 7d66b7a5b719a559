"""Vowelling a sentence from, in order of trust: a person's marks, the user's lexicon, ours, and the model."""

import math
from functools import cache

from corpus.text.cardinals import digit_by_digit
from corpus.text.endings import as_in_dialect, as_object, lacks_ending, linking_vowel, without_ending
from corpus.text.guessing import Guess, guess_alone, guess_order, guess_sentence
from corpus.text.letters import SUKUN, strip_marks, vowel_of, with_vowel
from corpus.text.lookup import Reading, from_ours, from_user, has_object
from corpus.text.sentences import Sentence, Word
from corpus.text.sounds import sounds_of
from corpus.text.tables import Table
from corpus.text.typed import agrees, is_complete, is_fully_vowelled, merge, reread
from corpus.text.varieties import Variety

_DIGITS = {*strip_marks(digit_by_digit("0123456789")).split(), "اثنين"}
_DIALECT_DISCOUNT = 0.7  # a convention, not a measurement: the model knows no dialect


def add_marks(sentence: Sentence, variety: Variety, user_table: Table) -> None:
    words = sentence.words
    theirs = from_user(words, user_table)
    # Lone letters may have been said as names or as sounds, and only the user knows which.
    if is_fully_vowelled(words) or (not theirs and all(len(word.letters) == 1 for word in words)):
        return
    alone = len(words) == 1 and not any(map(str.isalnum, "".join(sentence.gaps)))
    has_endings = variety.standard and not (alone or all(word.letters in _DIGITS for word in words))
    # The model runs only if some word needs it.
    guesses = cache(lambda: [guess_alone(words[0].letters)] if alone else guess_sentence(sentence))
    after_order = False
    for index, word in enumerate(words):
        if any(word.typed) and is_complete(word.letters, word.typed):
            reading = Reading(word.typed, 1.0)
        elif listed := theirs.get(index) or from_ours(words, index, variety):
            reading, word.filler = listed, "lexicon"
        else:
            order = guess_order(word.letters) if len(word.letters) == 4 and has_object(words, index) else None
            reading = Reading(*_from_model(word, order or guesses()[index], variety, has_endings), bool(order))
            word.filler = "model"
        marks, word.confidence = reading.marks, reading.confidence
        if not has_endings:
            marks = without_ending(word.letters, marks) if variety.standard and index not in theirs else marks
        elif after_order and index not in theirs and (object_marks := as_object(word, marks)):
            marks = object_marks  # the model, which read a past verb, made it the subject
        elif word.filler != "model" and not word.spelled and lacks_ending(word.letters, marks):
            marks = [*marks[:-1], with_vowel(marks[-1], vowel_of(guesses()[index].marks[-1]))]
            word.filler = "mixed" if word.filler else "model"
            word.confidence *= guesses()[index].chances[-1]
        after_order = reading.is_order
        word.marks = merge(word.letters, word.typed, marks)
        if word.marks == word.typed and any(word.typed):
            word.filler, word.confidence = None, 1.0
    if variety.standard:
        _link(sentence)


def _from_model(word: Word, guess: Guess, variety: Variety, has_endings: bool) -> tuple[list[str], float]:
    marks, chances = guess if agrees(word.typed, guess.marks) else reread(word.letters, word.typed, guess)
    heard = len(chances) if has_endings else -1
    confidence = math.prod(chance for chance, typed in zip(chances[:heard], word.typed, strict=False) if not typed)
    if variety.standard:
        return marks, confidence
    marks = as_in_dialect(word.letters, marks, sounds_of(variety).before_his)
    return marks, confidence * (_DIALECT_DISCOUNT if variety.lineage else 1)


def _link(sentence: Sentence) -> None:
    """Before hamzat al-wasl a closing sukun of ours becomes a vowel: مِنَ الْبَيْت, اِفْتَحِ الْبَاب."""
    for word, gap, following in zip(sentence.words, sentence.gaps[1:], sentence.words[1:], strict=False):
        before_wasl = gap == " " and following.letters[0] == "ا" and not following.marks[0]
        if before_wasl and word.marks[-1] == SUKUN and not word.typed[-1]:
            word.marks = [*word.marks[:-1], linking_vowel(word, following)]
