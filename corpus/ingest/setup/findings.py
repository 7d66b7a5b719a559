"""A survey in words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from corpus.ingest.setup.proposal import SPLIT_FOLDER
from corpus.ingest.setup.survey import Survey
from corpus.speakers.spelling import fold

_FIELDS = ("speaker", "text", "label", "gender", "age_group", "dialect")


def findings(survey: Survey) -> Iterator[tuple[str, str]]:
    """A heading and a line, for each thing worth saying."""
    formats = ", ".join(f"{count:,} {name}" for name, count in survey.formats.most_common())
    yield "Files", f"{survey.formats.total():,} ({formats})"
    length = f"{survey.hours:,.2f} hours" + (f" ({survey.hours * 60:.1f} minutes)" if survey.hours < 1 else "")
    yield "Length", f"about {length}, from a sample" if survey.estimated else length
    yield from (("Layout", line) for line in list(_layouts(survey)) or ["a plain folder"])
    if proposal := survey.proposal:
        yield (
            "Pattern",
            proposal.pattern + ("" if proposal.fits_all else " (fits only some files, so is not switched on)"),
        )
        if proposal.if_labels:
            yield "", f"or, if those are the words spoken and not people: {proposal.if_labels}"
    for heading, values in (("Speakers", survey.speakers), ("Labels", survey.labels), ("Dialects", survey.dialects)):
        if values:
            yield heading, f"{len(values):,}: {some(values)}"
    folders = {folder for name in survey.cast.reading.listing.audio for folder in name.split("/")[:-1]}
    if len(own_splits := sorted(folder for folder in folders if SPLIT_FOLDER.fullmatch(fold(folder)))) > 1:
        yield "Splits", f"made anew, not from the folders {some(own_splits)}; list speakers under `splits` to choose"
    if refused := survey.utterances.query("consent == False")["file"].nunique():
        yield "Consent", f"not given for {refused:,} files; that speech will be left out"
    missing = survey.utterances[list(_FIELDS)].isna().groupby(survey.utterances["file"]).any().sum()
    total = survey.utterances["file"].nunique()
    if gaps := [name + ("" if n == total else f" ({n:,} of {total:,} files)") for name, n in missing.items() if n]:
        yield "Missing", ", ".join(gaps).replace("age_group", "age")
    if survey.unreadable:
        yield "Problem", f"{survey.unreadable:,} files {'of the sample ' * survey.estimated}can't be opened as audio"
    notices = [*survey.plan.rejected, *survey.plan.flagged]
    for kind, count in Counter(notice.kind for notice in notices).most_common():
        first = next(notice for notice in notices if notice.kind == kind)
        yield "Problem", f"{count:,} × {kind}, such as {first.source}: {first.detail}"


def some(values: Sequence[str], count: int = 5) -> str:
    shown = [value if len(value) <= 24 else f"{value[:23]}…" for value in values[:count]]
    return ", ".join(shown + ["…"] * (len(values) > count))


def _layouts(survey: Survey) -> Iterator[str]:
    reading = survey.cast.reading
    sheets = survey.cast.sheets
    for sheet in sheets[:8]:
        kind = sheet.layout if "path" in sheet.headers else "speaker sheet"
        fields = ", ".join(name if name == header else f"{name} ({header})" for name, header in sheet.headers.items())
        private = f"; kept private: {some(sheet.other_headers, 8)}" if sheet.other_headers else ""
        yield f"{kind} {sheet.name}, {len(sheet.rows):,} rows" + ("" if sheet.is_layout else f": {fields}{private}")
    if len(sheets) > 8:
        yield f"and {len(sheets) - 8:,} more sheets"
    for name, count in reading.annotation_formats.most_common():
        yield f"{name} beside the recordings ({count:,})"
    if survey.buckwalter:
        yield "transcripts in Buckwalter"
