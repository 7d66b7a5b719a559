"""What the review page shows, and what its answers mean. It knows nothing of HTTP."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from corpus.audit.decisions import Decided, save_decisions
from corpus.audit.edition import Edition, Published
from corpus.audit.findings import load_audit, standing
from corpus.audit.label_words import usual_words
from corpus.audit.review.names import Names
from corpus.release.folder import CorpusFolder
from corpus.release.notices import read_notices
from schemas.audit import Decision
from schemas.errors import AswatError
from schemas.records import Notice

_PAGE = 300


class Answer(Struct, forbid_unknown_fields=True):
    """What the page sends. It holds only the fields that the person changed."""

    clip: str
    verdict: Literal["accept", "reject", "undo"]
    text: Annotated[str, Meta(max_length=20_000)] | None = None
    label: str | None = None
    speaker: Annotated[str, Meta(max_length=200)] | None = None
    whole_speaker: bool = False  # the new speaker is that of all the old one's clips


class Desk:
    def __init__(self, folder: CorpusFolder) -> None:
        self.edition, self._names = Edition(folder), Names(folder)
        self._folder, clips = folder, self.edition.clips
        self._findings = defaultdict(list)
        for finding in standing(load_audit(folder), self.edition.claim):
            self._findings[finding.claims[0].clip].append(finding)
        self._words = usual_words((clip.label, clip.text) for clip in clips if not clip.origin.draft)
        self._in_order = sorted(clips, key=lambda clip: (clip.origin.source, clip.origin.start))
        # A flag on a whole recording is shown with its first clip.
        places = {clip.origin.source: clip for clip in reversed(self._in_order)} | {clip.place: clip for clip in clips}
        self._flags: dict[str, list[Notice]] = {}  # by clip id, most suspicious first
        for flag in read_notices(folder.flagged):
            if flag.source in places:
                self._flags.setdefault(places[flag.source].id, []).append(flag)
        self._drafts = sorted((c for c in clips if c.origin.draft), key=lambda c: c.origin.draft_confidence or 0)

    def queue(self, show: str, search: str) -> dict[str, Any]:
        """The first clips of a list: "open", "drafts", "all", "decided", or a kind of flag."""
        decided = Decided(self._folder)
        flagged = [self.edition.by_id[clip_id] for clip_id in self._flags]
        lists = {
            "open": [*flagged, *(clip for clip in self._drafts if clip.id not in self._flags)],
            **{kind: [] for kind in Counter(flag.kind for flags in self._flags.values() for flag in flags)},
            "drafts": self._drafts,
        }
        for clip in flagged:
            for kind in {flag.kind for flag in self._flags[clip.id]}:
                lists[kind].append(clip)
        lists = {name: [c for c in clips if not self._is_done(c, decided)] for name, clips in lists.items()}
        lists["all"] = sorted(self._in_order, key=lambda clip: self._is_done(clip, decided))
        lists["decided"] = [clip for clip in self._in_order if decided.on(clip.origin)]
        found = [clip for clip in lists.get(show, ()) if not search or search.casefold() in _searched(clip)]
        return {
            "name": self.edition.manifest.name,
            "version": self.edition.manifest.version,
            "labels": self.edition.manifest.labels,
            "words": self._words,
            "speakers": self._names.all(),
            "lists": {name: len(clips) for name, clips in lists.items() if clips or name in ("open", show)},
            "total": len(found),
            "items": [self._item(clip, decided) for clip in found[:_PAGE]],
        }

    def decide(self, answer: Answer) -> dict[str, Any]:
        """Save the answer, and return the clip as it now stands."""
        clip = self.clip(answer.clip)
        if answer.label and answer.label not in self.edition.manifest.labels:
            raise AswatError(f"the corpus has no label {answer.label}")
        speaker = None if answer.speaker is None else self._names.speaker(answer.speaker, clip.origin.pseudonym)
        earlier = Decided(self._folder).on(clip.origin)
        text = None if answer.text is None else " ".join(answer.text.split())
        if text is None and answer.verdict == "accept" and not (earlier and earlier.text is not None):
            text = clip.origin.draft  # which the person has now confirmed

        def line(of: Published, clip_id: str, **fields: Any) -> Decision:
            time = datetime.now(UTC).isoformat(timespec="seconds")
            return Decision(clip=clip_id, source=of.place, heard=of.origin.stretch, time=time, **fields)

        if answer.verdict == "undo":
            lines = [line(clip, earlier.clip if earlier else clip.id, verdict="undo")]
        else:
            seen = tuple(dict.fromkeys(flag.kind for flag in self._flags.get(clip.id, ())))
            changes = {"text": text, "label": answer.label, "speaker": speaker}
            lines = [line(clip, clip.id, verdict=answer.verdict, settles=seen, **changes)]
            if speaker and answer.whole_speaker and clip.origin.pseudonym:
                theirs = (c for c in self._in_order if c.origin.pseudonym == clip.origin.pseudonym and c is not clip)
                lines += [line(other, other.id, speaker=speaker, follows=clip.id) for other in theirs]
        save_decisions(self._folder, lines)
        return self._item(clip, Decided(self._folder))

    def clip(self, clip_id: str) -> Published:
        if clip_id not in self.edition.by_id:
            raise AswatError(f"this clip is not in v{self.edition.manifest.version}; reload the page")
        return self.edition.by_id[clip_id]

    def _is_done(self, clip: Published, decided: Decided) -> bool:
        decision = decided.on(clip.origin)
        if decision is None or decision.verdict is None:
            return False
        return decision.verdict == "reject" or all(f.kind in decision.settles for f in self._flags.get(clip.id, ()))

    def _item(self, clip: Published, decided: Decided) -> dict[str, Any]:
        decision = decided.on(clip.origin) or Decision(clip=clip.id, heard=clip.origin.stretch)
        findings = self._findings.get(clip.id, [])
        others = [(f.kind, self.edition.by_id[claim.clip]) for f in findings for claim in f.claims[1:]]
        twins = [self._names.shown(other.origin.pseudonym) for kind, other in others if kind == "same_voice"]
        label = (clip.label or "") if decision.label is None else decision.label
        text = (clip.origin.draft or clip.text or "") if decision.text is None else decision.text
        if spells_label := decision.text is None and text == self._words.get(clip.label or "", ""):
            text = self._words.get(label, "")
        suggestion = {
            "label": next(filter(None, (finding.suggested_label for finding in findings)), None),
            "text": next(filter(None, (finding.suggested_text for finding in findings)), None),
            "speaker": next(iter(twins), None),
        }
        return {
            "id": clip.id,
            "place": clip.place,
            "split": clip.origin.split,
            "seconds": clip.duration,
            "snr_db": clip.snr_db,
            "flags": [{"kind": flag.kind, "detail": flag.detail} for flag in self._flags.get(clip.id, ())],
            "draft": clip.origin.draft is not None and decision.text is None,
            "text": text,
            "vowelled": clip.text_diacritized if text == clip.text else None,
            "label": label,
            "spells_label": spells_label,
            "speaker": self._names.typed(decision.speaker)
            if decision.speaker
            else self._names.shown(clip.origin.pseudonym),
            "verdict": decision.verdict if self._is_done(clip, decided) else None,
            "suggestion": {field: value for field, value in suggestion.items() if value},
            "other": {"id": others[0][1].id, "place": others[0][1].place} if others else None,
        }


def _searched(clip: Published) -> str:
    fields = (clip.place, clip.id, clip.origin.draft, clip.text, clip.text_normalized, clip.label, clip.origin.speaker)
    return " ".join(filter(None, (*fields, clip.origin.pseudonym))).casefold()
