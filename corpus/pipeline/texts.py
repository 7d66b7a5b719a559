"""The text step: normalise, diacritize and phonemize each distinct transcript once."""

from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import NamedTuple

from corpus.pipeline.batches import Batches
from corpus.pipeline.clips import Clip
from corpus.pipeline.keys import key_of
from corpus.pipeline.store import Store
from corpus.pipeline.worker import Watched
from corpus.text.lexicon import Lexicon
from corpus.text.prepared import PreparedText, text_version


class Request(NamedTuple):
    dialect: str  # empty if unknown
    buckwalter: bool
    text: str


@dataclass(frozen=True)
class Prepare:
    lexicon: Lexicon | None

    def __call__(self, requests: Watched[Request]) -> dict[Request, PreparedText]:
        from corpus.text.prepare import prepare

        prepared: dict[Request, PreparedText] = {}
        for (dialect, buckwalter), alike in groupby(list(requests), lambda request: request[:2]):
            group = list(alike)
            texts = prepare([request.text for request in group], dialect or None, self.lexicon, buckwalter)
            prepared.update(zip(group, texts, strict=True))
        return prepared


def prepare_words(
    clips: list[Clip], lexicon: Lexicon | None, store: Store, batches: Batches
) -> dict[str, PreparedText]:
    """By clip id, for the clips that have a text."""
    cached = store.table("text", PreparedText)
    version = key_of(text_version(), lexicon and lexicon.fingerprint)
    key = cache(lambda request: key_of(version, request))
    requests = {
        clip.id: Request(clip.utterance.traits.dialect or "", clip.utterance.buckwalter, clip.utterance.text)
        for clip in clips
        if clip.utterance.text
    }
    distinct = set(requests.values())
    missing = sorted(request for request in distinct if key(request) not in cached)
    costs = [len(request.text) for request in missing]
    for prepared, _ in batches.run("text", Prepare(lexicon), missing, costs, 5_000, 100_000):
        cached.put({key(request): text for request, text in prepared.items()})
    cached.keep_only({key(request) for request in distinct})
    return {clip_id: cached[key(request)] for clip_id, request in requests.items()}
