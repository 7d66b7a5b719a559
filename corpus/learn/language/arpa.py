"""The ARPA format of n-gram models, which KenLM, SRILM and Kaldi share."""

import gzip
import math
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from corpus.files import replacing
from corpus.learn.language.ngram import END, NEVER, UNKNOWN_WORD, Gram, Ngram
from schemas.errors import AswatError

TEN = math.log(10)
_COUNT = re.compile(r"ngram\s+(\d+)\s*=\s*(\d+)")
_SECTION = re.compile(r"\\(\d+)-grams:")


def write_arpa(model: Ngram, path: Path) -> None:
    levels = [sorted(gram for gram in model.logs if len(gram) == length + 1) for length in range(model.order)]
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\\data\\\n")
        file.writelines(f"ngram {length}={len(grams)}\n" for length, grams in enumerate(levels, 1))
        for length, grams in enumerate(levels, 1):
            file.write(f"\n\\{length}-grams:\n")
            for gram in grams:
                backoff = f"\t{model.backoffs[gram] / TEN:.7f}" if gram in model.backoffs else ""
                file.write(f"{model.logs[gram] / TEN:.7f}\t{' '.join(gram)}{backoff}\n")
        file.write("\n\\end\\\n")


def read_arpa(path: str | Path) -> Ngram:
    try:
        with (gzip.open if str(path).endswith(".gz") else open)(path, "rt", encoding="utf-8-sig") as file:
            return _parse(file)
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise AswatError(f"{path} is not a whole ARPA file in UTF-8: {error}") from error


def _parse(lines: Iterable[str]) -> Ngram:
    logs: dict[Gram, float] = {}
    backoffs: dict[Gram, float] = {}
    promised, found, length = Counter[int](), Counter[int](), 0
    for number, line in enumerate(map(str.strip, lines), 1):
        if section := _SECTION.fullmatch(line):
            length = int(section[1])
        elif not length and (count := _COUNT.fullmatch(line)):
            promised[int(count[1])] = int(count[2])
        elif line == "\\end\\":
            break
        elif length and line:
            log, *fields = re.split("[ \t]+", unicodedata.normalize("NFC", line).replace("<UNK>", UNKNOWN_WORD))
            if len(fields) not in (length, length + 1) or not float(log) <= 0:
                raise ValueError(f"line {number} is no {length}-gram with a log probability")
            gram = tuple(fields[:length])
            logs[gram] = max(float(log) * TEN, NEVER)
            if fields[length:] and (backoff := float(fields[length])):
                backoffs[gram] = max(backoff * TEN, NEVER)
            found[length] += 1
    if (END,) not in logs:
        raise ValueError(f"it has no 1-gram for {END}")
    if found != promised:
        raise ValueError(f"its header promises {promised.total():,} n-grams, and it holds {found.total():,}")
    return Ngram(logs, backoffs)
