"""Placing the sentences of an untimed text in its recording.

The recogniser's letters give each sentence its likely places, and the lattice their chances. Where these leave a
doubt, the recogniser hears each rival place alone, and says how well the sentence fits it.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance.Levenshtein import normalized_distance

from corpus.text.buckwalter import from_buckwalter
from corpus.text.profiles import fold
from corpus.transcribe.align.lattice import Options, chances
from corpus.transcribe.align.long_sentences import within_limit
from corpus.transcribe.align.outline import between
from corpus.transcribe.align.pauses import ending_chances
from corpus.transcribe.align.placing import Places, find_places
from corpus.transcribe.align.script import sentences_of
from corpus.transcribe.align.track import Track, track_of
from corpus.transcribe.likeness import MISHEARD, letters_of, likeness
from schemas.heard import Alignment, Heard, Outline, Placed, SpanMs
from schemas.processing import Audio

# Hears spans, which come in order, each with a text to try.
HearAgain = Callable[[Sequence[tuple[SpanMs, tuple[str, ...]]]], list[Heard]]

_SURE, _PLAIN, _RIVAL = 0.98, 0.85, 0.05  # chances: to be published, to need no second hearing, to get one
_MOST_RIVALS = 3  # for each edge
_FIRST_TRUST = 0.4  # in a passage of several sentences Whisper skips and invents, so its evidence counts for less
_CONFIDENT = 0.7  # of a draft; Whisper is far less sure of what it mishears
_UNLIKE = 0.7  # the share of letters that differ between two texts that have nothing in common
_SAME_SECONDS = 0.12  # two places whose edges differ by less speech hold the same words
# Log-odds:
_SAID, _STRAY = 4.0, -1.5
_PLAIN_LETTERS, _LEAST_LETTERS = 4.0, -2.0
_STRAY_PAUSES = 3  # speech that is in no sentence is set off by pauses, or else it is more likely a sentence's own end
_PLAIN_ENDING = 0.2
_FIT_WEIGHT, _CHANCE_FIT, _LIKENESS_WEIGHT = 0.6, 4.0, 0.15
_CHANCE_FIT_PER_LETTER = 0.3  # a long text gains from its style alone, as any verse does from a recitation


class _Best(NamedTuple):
    first: int
    last: int
    chance: float
    by_letters: float


def align(
    lines: Sequence[str], buckwalter: bool, outline: Outline, passages: Sequence[Heard], audio: Audio, again: HearAgain
) -> Alignment:
    arabic = from_buckwalter if buckwalter else str
    track, padding = track_of(outline, passages), round(audio.padding_seconds * 1000)
    longest = round(audio.max_seconds * 1000)
    texts = within_limit(sentences_of(lines), lambda text: letters_of(arabic(text)), track, audio.max_seconds)
    letters = [letters_of(arabic(text)) for text in texts]
    places = list(find_places(letters, track))

    plain = [
        best[:2] for best in _weigh(places, track.seconds, track.endings)[1] if best and _is_plain(best, track.endings)
    ]
    endings = ending_chances(track.gaps, plain)
    odds, bests = _weigh(places, track.seconds, endings, _FIRST_TRUST)
    doubtful = [index for index, best in enumerate(bests) if best and not _is_plain(best, endings)]
    for index in doubtful:
        places[index] = places[index].only(_rivals(places[index], odds[index], track))
    asked = sorted(
        (between(track.gaps[first], track.gaps[last]), index, rival)
        for index in doubtful
        for rival, (first, last) in enumerate(zip(places[index].firsts, places[index].lasts, strict=True))
    )
    for (_, index, rival), heard in zip(
        asked, again([(span, (fold(arabic(texts[i]), "plain"),)) for span, i, _ in asked]), strict=True
    ):
        places[index].by_letters[rival] = _reconsidered(places[index].by_letters[rival], letters[index], heard)

    def spare(first: int, last: int) -> int:
        """Negative for a sentence that is too long for a clip, which must be left out rather than cut short."""
        return longest - (track.gaps[last].start - track.gaps[first].end)

    def span(first: int, last: int) -> SpanMs:
        return between(track.gaps[first], track.gaps[last], min(padding, max(spare(first, last), 0) // 2))

    sentences, left_over, reached = [], [], 0
    for text, own, best in zip(texts, letters, _weigh(places, track.worded, endings)[1], strict=True):
        if best and _is_sure(best) and best.first >= reached and spare(best.first, best.last) >= 0:
            sentences.append(Placed(text, span(best.first, best.last), round(best.chance, 3), True))
            left_over.append((reached, best.first))
            reached = best.last
        elif own:  # a line such as [laughter] has nothing to place
            likely = best if best and best.chance > 0.2 else None
            sentences.append(Placed(text, likely and span(*likely[:2]), likely.chance if likely else 0, False))
    left_over.append((reached, len(track.gaps) - 1))
    spoken = [(first, last) for first, last in left_over if track.positions[first] < track.positions[last]]
    return Alignment(tuple(sentences), tuple(between(track.gaps[first], track.gaps[last]) for first, last in spoken))


def _weigh(
    places: Sequence[Places], seconds: np.ndarray, endings: np.ndarray, trust: float = 1
) -> tuple[list[np.ndarray], list[_Best | None]]:
    """The chance of each place, and each sentence's best. Places that `seconds` can't tell apart count as one."""
    edges, within = np.log(endings) / 2, np.cumsum(np.log1p(-endings))  # an edge is shared with a neighbour
    options = []
    for firsts, lasts, by_length, by_letters in places:
        by_pauses = edges[firsts] + edges[lasts] + within[lasts - 1] - within[firsts]
        options.append(Options(firsts, lasts, trust * (_SAID + by_length + by_letters + by_pauses)))
    odds = chances(options, trust * (_STRAY_PAUSES * edges + _STRAY))
    bests: list[_Best | None] = []
    for own, chance in zip(places, odds, strict=True):
        if chance.sum() < _RIVAL:
            bests.append(None)
            continue
        top = int(chance.argmax())
        pooled = min(float(chance[_near(seconds[own.firsts], top) & _near(seconds[own.lasts], top)].sum()), 1.0)
        bests.append(_Best(int(own.firsts[top]), int(own.lasts[top]), pooled, float(own.by_letters[top])))
    return odds, bests


def _is_sure(best: _Best) -> bool:
    """Its neighbours alone never place a sentence: the speaker may have said something else in its stead."""
    return best.chance >= _SURE and best.by_letters >= _LEAST_LETTERS


def _is_plain(best: _Best, endings: np.ndarray) -> bool:
    paused = min(endings[best.first], endings[best.last]) >= _PLAIN_ENDING
    return paused and best.chance >= _PLAIN and best.by_letters >= _PLAIN_LETTERS


def _near(edges: np.ndarray, index: int) -> np.ndarray:
    return abs(edges - edges[index]) <= _SAME_SECONDS


def _rivals(places: Places, odds: np.ndarray, track: Track) -> np.ndarray:
    """The best place for each likely start, and for each likely end, so that neighbours weigh the same borders."""
    kept = set()
    for edges in (track.seconds[places.firsts], track.seconds[places.lasts]):
        left = odds.copy()
        for rank in range(_MOST_RIVALS):
            alike = _near(edges, top := int(left.argmax()))
            if rank and left[alike].sum() < _RIVAL:
                break
            kept.add(top)
            left[alike] = 0
    return np.array(sorted(kept))


def _reconsidered(earlier: float, letters: str, heard: Heard) -> float:
    if not heard.fits or heard.fits[0] is None:  # no speech was heard there, or it is too long for Whisper's window
        return earlier if heard.text else MISHEARD
    if heard.confidence >= _CONFIDENT and normalized_distance(letters, letters_of(heard.text)) > _UNLIKE:
        return MISHEARD
    alike = earlier + max(likeness(letters, letters_of(heard.text)), MISHEARD)
    by_chance = max(_CHANCE_FIT, _CHANCE_FIT_PER_LETTER * len(letters))
    return _LIKENESS_WEIGHT * alike + _FIT_WEIGHT * (heard.fits[0] - by_chance)
