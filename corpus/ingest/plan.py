"""Planning a build: every recording that the recipe's sources hold, with all that is known about it."""

import posixpath
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from corpus.ingest.names import WORKBOOKS, printable, suffix_of
from corpus.ingest.patterns import PathPattern
from corpus.ingest.people.casting import Cast, cast_speakers
from corpus.ingest.reading import Reading, read_source
from corpus.ingest.recipes.errors import suggestion
from corpus.ingest.recipes.loading import source_problems
from corpus.ingest.sheets.headers import find_columns, header_key, without_numbers
from corpus.ingest.sheets.joining import NO_SUCH_FILE
from corpus.ingest.sheets.tables import Table, read_tables
from corpus.ingest.sources.copies import Copies
from corpus.ingest.sources.erasing import erase_rows, note_rows
from corpus.ingest.sources.locating import find_sheet, list_source, local_path
from corpus.ingest.sources.scopes import name_scopes
from schemas.errors import AswatError
from schemas.recipe import Recipe
from schemas.records import Notice, Plan, Recording
from schemas.sources import Source


def make_plan(recipe: Recipe, base: Path, out: Path) -> Plan:
    """No audio is decoded. Archives and remote sources are copied below `out`, once."""
    casts = read_sources(recipe, base, out)
    plan = plan_from(casts, recipe)
    note_rows(out, casts)
    # A sheet that was fetched anew has the rows of the forgotten again, and no notice may quote those.
    erased = erase_rows(out)
    kept = [n for n in plan.flagged if n.source not in erased and n.detail.removesuffix(NO_SUCH_FILE) not in erased]
    return replace(plan, flagged=kept)


def read_sources(recipe: Recipe, base: Path, out: Path) -> list[Cast]:
    if problems := source_problems(recipe):
        raise AswatError("\n".join(map(str, problems)))
    copies = Copies(out, recipe.limits)
    ignored = {out.resolve(), out.resolve() / "private", *(local_path(path, base) for path in _not_speech(recipe))}
    readings = []
    for source in recipe.sources:
        listing = list_source(source, base, copies, ignored)
        named = [listing.manifest] if listing.manifest else []
        named += [find_sheet(location, source, base, listing, copies) for location in source.metadata]
        tables: list[Table] = []
        if location := source.speakers or recipe.speakers:
            path = find_sheet(location, source, base, listing, copies)
            tables = _speaker_tabs(path, source, recipe)
            if suffix_of(path.name) not in WORKBOOKS:  # whose other tabs may be about the files
                listing.others = {name: file for name, file in listing.others.items() if file != str(path)}
        readings.append(read_source(source, listing, recipe, named, tables))
    copies.remove_unused()
    _count_files_once(readings)
    scopes = name_scopes(recipe.sources, [reading.listing for reading in readings], out)
    return [Cast(reading, scope) for reading, scope in zip(readings, scopes, strict=True)]


def plan_from(casts: list[Cast], recipe: Recipe) -> Plan:
    utterances, flagged = cast_speakers(casts, recipe)
    _check_headers(casts, recipe)
    recordings, rejected = [], []
    for cast, by_name, prefix in zip(casts, utterances, _prefixes(casts), strict=True):
        listing, segment = cast.reading.listing, cast.reading.source.segment
        recordings += [
            Recording(_shown(prefix, name), listing.audio[name], segment, said) for name, said in by_name.items()
        ]
        rejected += [replace(notice, source=_shown(prefix, name)) for name, notice in cast.reading.rejected.items()]
        flagged += [
            replace(notice, source=_shown(prefix, notice.source)) if notice.source in listing.audio else notice
            for notice in listing.notices
        ]
    return Plan(sorted(recordings, key=lambda recording: recording.source), _in_order(rejected), _in_order(flagged))


def _not_speech(recipe: Recipe) -> list[str]:
    """The recipe's other inputs, which may lie inside a source."""
    noise = recipe.augment.noise.path if recipe.augment and recipe.augment.noise else None
    return [path for path in (recipe.lexicon, noise, recipe.augment and recipe.augment.rooms) if path]


def _speaker_tabs(path: Path, source: Source, recipe: Recipe) -> list[Table]:
    own = without_numbers(source.columns)
    tables = read_tables(path, path.name, own, recipe.limits.max_sheet_rows)
    fields = [find_columns(table.header, own).keys() for table in tables]
    keyed = [
        table
        for table, has in zip(tables, fields, strict=True)
        if has & {"speaker", "id", "name", "consent"} and "path" not in has
    ]
    return keyed or tables[:1]


def _count_files_once(readings: list[Reading]) -> None:
    """Where sources overlap, a file belongs to the first that can use it."""
    seen: set[str] = set()
    groups = [(reading, reading.drafts) for reading in readings] + [(reading, reading.rejected) for reading in readings]
    for reading, files in groups if len(readings) > 1 else ():
        for name in list(files):
            if reading.listing.audio[name] in seen:
                del files[name]
            seen.add(reading.listing.audio[name])


def _check_headers(casts: list[Cast], recipe: Recipe) -> None:
    """A column that the recipe names and no sheet has is a mistake, and for consent a dangerous one."""
    offered = []
    for cast in casts:
        headers = [name for sheet in cast.sheets for name in (*sheet.headers.values(), *sheet.other_headers)]
        for field, wanted in cast.reading.source.columns.items():
            if header_key(wanted) not in map(header_key, headers):
                hint = suggestion(wanted, list(dict.fromkeys(headers))) if headers else "no sheet was found"
                raise AswatError(
                    f"columns.{field}: no sheet of {cast.reading.source.path} has a column {wanted}; {hint}"
                )
        offered += [*headers, *PathPattern(cast.reading.source.pattern or "*").names]
    for wanted in recipe.privacy.columns:
        if header_key(wanted) not in map(header_key, offered):
            hint = suggestion(wanted, list(dict.fromkeys(offered))) if offered else "there is no sheet or pattern"
            raise AswatError(f"privacy.columns: no sheet or pattern has {wanted}; {hint}")


def _prefixes(casts: list[Cast]) -> list[str]:
    """What goes before each source's file names. Two roots never share one, so every file's name is unique."""
    prefixes: dict[Path, str] = {}
    for listing in (cast.reading.listing for cast in casts):
        clashes = listing.shown_as in prefixes.values()
        prefixes.setdefault(listing.root, f"{listing.shown_as} ({len(prefixes) + 1})" if clashes else listing.shown_as)
    return [prefixes[cast.reading.listing.root] for cast in casts]


def _shown(prefix: str, name: str) -> str:
    return printable(posixpath.join(prefix, name))


def _in_order(notices: Iterable[Notice]) -> list[Notice]:
    return [Notice(*map(printable, row)) for row in sorted({(n.source, n.kind, n.detail) for n in notices})]
