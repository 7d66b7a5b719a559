"""Vowelling a sentence from, in order of trust: a person's marks, the user's lexicon, ours, and the model."""

import math
from functools import cache
from typing import NamedTuple

from corpus.text.endings import as_in_dialect, linking_vowel, without_ending
from corpus.text.guessing import Guess, guess_alone, guess_order, guess_sentence
from corpus.text.letters import SHADDA, SUKUN, split_marks, vowel_of, with_vowel
from corpus.text.lexicon import Lexicon
from corpus.text.lookup import Table, Tables, our_tables, user_table
from corpus.text.sentences import Sentence, Word
from corpus.text.sounds import sounds_of
from corpus.text.typed import agrees, is_complete, merge, reread
from corpus.text.varieties import Variety

SHORT_UTTERANCE = 5  # words
_PLEASE = ("فضلك", "سمحت", "رجاء", "ممكن", "يلا", "ثم")
# Conventions, not measurements: our lexicons are model-labelled, and the model knows no dialect.
_OUR_LEXICON_CONFIDENCE = 0.95
_DIALECT_DISCOUNT = 0.7


class _Listed(NamedTuple):
    marks: list[str]
    confidence: float


def add_marks(sentence: Sentence, variety: Variety, lexicon: Lexicon | None) -> None:
    words = sentence.words
    theirs = _from_user(sentence, user_table(lexicon, variety))
    complete = [not word.spelled and is_complete(word.letters, word.typed) for word in words]
    if all(complete) and any(any(word.typed) for word in words):
        return  # an ending that is missing here was not said
    alone = len(words) == 1 and not any(map(str.isalnum, "".join(sentence.gaps)))
    needs_endings = variety.standard and not alone
    # The model runs only if some word needs it.
    guesses = cache(lambda: [guess_alone(words[0].letters)] if alone else guess_sentence(sentence))
    for index, word in enumerate(words):
        if complete[index] and any(word.typed):
            marks = word.typed
        elif listed := theirs.get(index) or _from_ours(words, index, variety):
            (marks, word.confidence), word.filler = listed, "lexicon"
        else:
            order = guess_order(word.letters) if len(word.letters) == 4 and _gives_order(words, index) else None
            marks, word.confidence = _from_model(word, order or guesses()[index], variety, alone)
            word.filler = "model"
        if alone and index not in theirs:
            marks = without_ending(word.letters, marks)
        elif needs_endings and word.filler != "model" and not word.spelled and _lacks_ending(word.letters, marks):
            marks = [*marks[:-1], with_vowel(marks[-1], vowel_of(guesses()[index].marks[-1]))]
            word.filler = "mixed" if word.filler else "model"
            word.confidence *= guesses()[index].chances[-1]
        word.marks = merge(word.letters, word.typed, marks)
        if word.marks == word.typed and any(word.typed):
            word.filler, word.confidence = None, 1.0
    if variety.standard:
        _link(sentence)


def _lacks_ending(letters: str, marks: list[str]) -> bool:
    return not vowel_of(marks[-1]) and (letters[-1] not in "اىويآ" or SHADDA in marks[-1])


def _from_user(sentence: Sentence, table: Table) -> dict[int, _Listed]:
    """The user's marks for each word that has them. A phrase counts before its words."""
    found: dict[int, _Listed] = {}
    if not table.entries:
        return found
    words = sentence.words
    for index, word in enumerate(words):
        for size in range(min(table.longest, len(words) - index), 1, -1):
            phrase = words[index : index + size]
            entry = table.entries.get(" ".join(part.letters for part in phrase))
            if entry and index not in found and not any(part.opens for part in phrase[1:]):
                found |= {at: _Listed(split_marks(w)[1], 1.0) for at, w in enumerate(entry.vowelled.split(), index)}
        if index not in found and (marks := table.word(word.letters)):
            found[index] = _Listed(marks, 1.0)
            if (entry := table.entries.get(word.letters)) and agrees(word.typed, marks):
                word.phonemes = entry.phonemes or None
    return {index: listed for index, listed in found.items() if agrees(words[index].typed, listed.marks)}


def _from_ours(words: list[Word], index: int, variety: Variety) -> _Listed | None:
    word = words[index]
    if not variety.standard and (marks := _look_up(our_tables(variety.lineage), words, index)):
        return _Listed(marks, _OUR_LEXICON_CONFIDENCE)
    marks = word.marks if word.spelled else _look_up(our_tables(("msa",)), words, index)
    if not marks:
        return None
    if not variety.standard:
        marks = as_in_dialect(word.letters, marks, sounds_of(variety).before_his)
    return _Listed(marks, _OUR_LEXICON_CONFIDENCE)


def _look_up(tables: Tables, words: list[Word], index: int) -> list[str] | None:
    word, order = words[index], [tables.words]
    if _gives_order(words, index):
        order.insert(0, tables.commands)
    elif len(words) <= SHORT_UTTERANCE and word.opens and not word.definite:
        order.append(tables.commands)
    if len(words) <= 2:
        order.append(tables.short)
    for table in order:
        if (marks := table.word(word.letters)) and agrees(word.typed, marks):
            return marks
    return None


def _gives_order(words: list[Word], index: int) -> bool:
    """Whether the word stands where a short command has its verb: first, or after و or "please", before an object."""
    word = words[index]
    leads = word.opens or word.letters[0] == "و" or words[index - 1].letters in _PLEASE
    return len(words) <= SHORT_UTTERANCE and leads and not (word.definite or word.closes) and words[index + 1].definite


def _from_model(word: Word, guess: Guess, variety: Variety, alone: bool) -> tuple[list[str], float]:
    marks, chances = guess if agrees(word.typed, guess.marks) else reread(word.letters, word.typed, guess)
    guessed = [chance for chance, typed in zip(chances, word.typed, strict=True) if not vowel_of(typed)]
    if variety.standard and not alone:
        return marks, math.prod(guessed)
    confidence = math.prod(guessed if vowel_of(word.typed[-1]) else guessed[:-1])
    if variety.standard:
        return marks, confidence
    marks = as_in_dialect(word.letters, marks, sounds_of(variety).before_his)
    return marks, confidence * (_DIALECT_DISCOUNT if variety.lineage else 1)


def _link(sentence: Sentence) -> None:
    """Before hamzat al-wasl a closing sukun of ours becomes a vowel: مِنَ الْبَيْت, اِفْتَحِ الْبَاب."""
    for word, gap, following in zip(sentence.words, sentence.gaps[1:], sentence.words[1:], strict=False):
        before_wasl = gap == " " and following.letters[0] == "ا" and not following.marks[0]
        if before_wasl and word.marks[-1] == SUKUN and not word.typed[-1]:
            word.marks[-1] = linking_vowel(word, following)
