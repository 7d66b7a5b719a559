"""The screen step: apply a person's decisions and the recipe's quality thresholds, and carry the audit's flags on."""

from collections import defaultdict

from msgspec.structs import replace

from corpus.audit.decisions import amended, file_of, read_decisions
from corpus.audit.findings import load_audit, standing
from corpus.audit.thresholds import Breach, Measured, breaches, measured, save_measurements
from corpus.pipeline.clips import Clip
from corpus.pipeline.corrections import Corrector
from corpus.pipeline.ledger import Ledger, part_name
from corpus.pipeline.recut import find_reviewed
from corpus.release.folder import CorpusFolder
from schemas.audit import Claim, Decision
from schemas.errors import Unusable
from schemas.quality import Quality
from schemas.recipe import Recipe
from schemas.register import Register


def screen(clips: list[Clip], recipe: Recipe, folder: CorpusFolder, register: Register, ledger: Ledger) -> list[Clip]:
    clips, decisions = _find_decided(clips, recipe, folder, ledger)
    corrector = Corrector(ledger.plan, recipe.labels, register)
    clips = [kept for clip in clips if (kept := _decided(clip, decisions.get(clip.id), corrector, ledger))]

    values = [measured(clip.cut, clip.utterance.text, clip.sample_rate, recipe.audio.sample_rate) for clip in clips]
    accepted = {clip_id for clip_id, decision in decisions.items() if decision.verdict == "accept"}
    rejected = set()
    for index, breach in breaches(values, recipe.quality.reject, "reject"):
        if clips[index].id not in accepted and index not in rejected:
            rejected.add(index)
            _leave_out(clips[index], breach.reason, breach.detail, ledger)
    clips = [clip for index, clip in enumerate(clips) if index not in rejected]
    values = [value for index, value in enumerate(values) if index not in rejected]

    save_measurements(folder, [clip.id for clip in clips], values)
    _flag_doubtful(clips, values, recipe.quality, ledger)
    _flag_findings(clips, folder, ledger)
    return clips


def _find_decided(
    clips: list[Clip], recipe: Recipe, folder: CorpusFolder, ledger: Ledger
) -> tuple[list[Clip], dict[str, Decision]]:
    """The clips, with reviewed cuts restored, and the decision on each that has one."""
    recorded = read_decisions(folder)
    if not recorded:
        return clips, {}
    recordings = defaultdict(list)
    for clip in clips:
        recordings[clip.recording_id].append(clip)
    placed: dict[str, Decision] = {}
    for decision in recorded.values():
        if found := find_reviewed(decision, recordings[decision.heard.recording_id], recipe.audio):
            placed[found.id] = amended(placed.get(found.id), decision)
    clips = sorted((clip for same in recordings.values() for clip in same), key=lambda clip: clip.id)

    ids = {clip.id for clip in clips}
    applied = {decision.clip for clip_id, decision in placed.items() if clip_id in ids}
    contents = {clip.source: clip.recording_id for clip in clips}
    for decision in recorded.values():
        if decision.clip not in applied:
            heard, source = decision.heard, file_of(decision)
            is_replaced = contents.get(source, heard.recording_id) != heard.recording_id
            if is_replaced and (decision.corrects or decision.verdict == "reject"):
                ledger.flag(source, "review_again", "the file has changed since its review, which no longer applies", 1)
            for clip in recordings[heard.recording_id]:
                if clip.id not in placed and clip.stretch.overlaps(heard):
                    _note_lost(clip, decision, placed, ledger, part_name(None, (heard.start, heard.end or 0)))
    return clips, placed


def _note_lost(clip: Clip, decision: Decision, placed: dict[str, Decision], ledger: Ledger, times: str) -> None:
    """The clip holds speech that was reviewed under other times, which can't be restored."""
    if decision.verdict == "reject":  # it may have been for what is said, so it must not come back
        placed[clip.id] = Decision(clip=clip.id, verdict="reject", heard=clip.stretch)
    elif decision.corrects:
        ledger.flag(clip.source + clip.part, "review_again", f"a correction of {times} does not fit the new cut", 1)


def _decided(clip: Clip, decision: Decision | None, corrector: Corrector, ledger: Ledger) -> Clip | None:
    if decision is None:
        return clip
    for flag in decision.settles:
        ledger.settle(clip.source + clip.part, flag)
        ledger.settle(clip.source, flag)
    try:
        if decision.verdict == "reject":
            raise Unusable("rejected_in_review", "a person rejected it")
        return replace(clip, utterance=corrector.corrected(clip.utterance, decision))
    except Unusable as refusal:
        _leave_out(clip, refusal.reason, refusal.detail, ledger)
        return None


def _leave_out(clip: Clip, reason: str, detail: str, ledger: Ledger) -> None:
    ledger.drop(clip.source, reason, detail, clip.part)
    ledger.settle(clip.source + clip.part, "no_speech_heard")  # it was flagged as kept


def _flag_doubtful(clips: list[Clip], values: list[Measured], quality: Quality, ledger: Ledger) -> None:
    by_reason: defaultdict[str, dict[int, Breach]] = defaultdict(dict)
    for index, breach in breaches(values, quality.flag, "flag"):
        by_reason[breach.reason].setdefault(index, breach)
    for reason, found in by_reason.items():
        worst = sorted(found, key=lambda index: -found[index].severity)
        if len(worst) > max(quality.most_flags, len(clips) / 4):
            detail = f"{len(worst):,} of {len(clips):,} clips are {reason}; the {quality.most_flags} worst are flagged"
            ledger.flag("(corpus)", "common_fault", detail)
            del worst[quality.most_flags :]
        for index in worst:
            # Under any finding of the audit: a poor sound does less harm than a wrong label.
            ledger.flag(clips[index].source + clips[index].part, reason, found[index].detail, found[index].severity / 2)


def _flag_findings(clips: list[Clip], folder: CorpusFolder, ledger: Ledger) -> None:
    by_id = {clip.id: clip for clip in clips}

    def now(clip_id: str) -> Claim | None:
        if clip_id not in by_id:
            return None
        said = by_id[clip_id].utterance
        return Claim(clip_id, said.label, said.text, said.speaker.name if said.speaker else None)

    for finding in standing(load_audit(folder), now):
        clip = by_id[finding.claims[0].clip]
        ledger.flag(clip.source + clip.part, finding.kind, finding.detail, finding.suspicion)
