"""A variety's sound rules, from catalog/phonology.yaml."""

import re
from functools import cache
from typing import Any, Literal

import yaml
from msgspec import Struct, convert

from catalog import ROOT
from corpus.text.letters import DAMMA, FATHA
from corpus.text.varieties import Variety

_AFFIXED = "(?:[وف]?(?:[بكعه]?ال|لل|[بل])?)(?:{})(?:ة|ه|ي|ية|ات|ين|ون|ها|هم|ك|كم|نا|ا|ت|وا)?"


class WordSounds(Struct, frozen=True, forbid_unknown_fields=True):
    """Words in which some letters sound otherwise than they usually do in the dialect."""

    letters: dict[str, str]
    words: str


class Sounds(Struct, frozen=True, forbid_unknown_fields=True):
    letters: dict[str, str]
    article_vowel: str
    construct_vowel: str
    his_vowel: Literal["a", "u"]
    ay: str
    aw: str
    pausal_an: bool
    exceptions: list[WordSounds]

    @property
    def before_his(self) -> str:
        return FATHA if self.his_vowel == "a" else DAMMA


@cache
def sounds_of(variety: Variety) -> Sounds:
    """The standard rules, changed by each dialect of the lineage from the most general down."""
    rules: dict[str, Any] = {"letters": {}, "exceptions": []}
    for dialect in ("msa", *reversed(variety.lineage)):
        changes = _phonology().get(dialect, {})
        inherited = [e for e in rules["exceptions"] if not e["letters"].keys() & changes.get("letters", {}).keys()]
        rules |= changes | {
            "letters": rules["letters"] | changes.get("letters", {}),
            "exceptions": inherited + changes.get("exceptions", []),
        }
    return convert(rules, Sounds)


def letter_sounds(letters: str, variety: Variety) -> dict[str, str]:
    """What each letter sounds like in this word."""
    sounds = sounds_of(variety).letters
    for words, changes in _exceptions(variety):
        if words.fullmatch(letters):
            sounds = sounds | changes
    return sounds


@cache
def _exceptions(variety: Variety) -> list[tuple[re.Pattern[str], dict[str, str]]]:
    return [(re.compile(_AFFIXED.format("|".join(e.words.split()))), e.letters) for e in sounds_of(variety).exceptions]


@cache
def _phonology() -> dict[str, Any]:
    return yaml.load((ROOT / "phonology.yaml").read_bytes(), yaml.CSafeLoader)
