"""Speakers as the review page shows them and as a person types them."""

from collections import Counter

from corpus.release.folder import CorpusFolder
from corpus.speakers.register import load_register, names_of
from corpus.speakers.spelling import name_key
from schemas.errors import AswatError
from schemas.records import Speaker


class Names:
    def __init__(self, folder: CorpusFolder) -> None:
        self._people = {person.pseudonym: Speaker(person.scope, person.name) for person in load_register(folder).people}
        self._uses = Counter(name_key(speaker.name) for speaker in self._people.values())

    def typed(self, speaker: Speaker) -> str:
        """Their own id, with their source before it if that is needed."""
        return speaker.name if self._uses[name_key(speaker.name)] < 2 else f"{speaker.scope}/{speaker.name}"

    def shown(self, pseudonym: str | None) -> str:
        return self.typed(self._people[pseudonym]) if pseudonym in self._people else ""

    def all(self) -> list[str]:
        return sorted(map(self.typed, self._people.values()))

    def speaker(self, typed: str, former: str | None) -> Speaker:
        """Whom a name or pseudonym stands for. A new name joins the source of `former`, the clip's speaker so far."""
        typed = " ".join(typed.split())
        if not typed:
            raise AswatError("give the speaker's id, or a new one")
        if typed in self._people:
            return self._people[typed]
        matches = [speaker for speaker in self._people.values() if name_key(typed) in names_of(speaker)]
        if len(matches) > 1:
            raise AswatError(f"{typed} names more than one speaker: {' or '.join(map(self.typed, matches))}")
        beside = self._people.get(former or "") or next(iter(self._people.values()), Speaker("review", ""))
        return matches[0] if matches else Speaker(beside.scope, typed)
