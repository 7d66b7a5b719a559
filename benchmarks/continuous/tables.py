"""The tables, in Markdown."""

from pathlib import Path

import numpy as np

from benchmarks.continuous.bench import Bench
from benchmarks.continuous.strings import grammar_sentence
from benchmarks.recognisers.workbench import (
    cpu_seconds,
    header,
    keywords,
    row,
)
from corpus import learn
from corpus.learn.runs import open_run
from schemas.transcription import Transcription

HALF = "training.bfloat16=true"
BRIEFLY = "training={epochs: 24, min_steps: 0, checks: 1}"
ONCE = "training={epochs: 1, min_steps: 0, checks: 1}"
UNTUNED = "decoding={language_weight: 0.5, word_bonus: 2, spelling_penalty: 5}"  # as tuned for the default run
NARROW = "decoding.beam=16"
FOUR_LAYERS = "acoustic={model: facebook/wav2vec2-base-960h, layers: 4}"
OTHERS = {
    "gmm-hmm": (),
    "ctc": (BRIEFLY,),
    "ctc-recurrent": (BRIEFLY,),
    "ctc-transformer": (BRIEFLY, UNTUNED),
    "attention": (BRIEFLY, UNTUNED),
    "whisper-tiny": (ONCE, HALF),
    "wav2vec2": (
        ONCE,
        HALF,
        UNTUNED,
        FOUR_LAYERS,
        "training={batch_size: 2, learning_rate: 0.0003}",
        "decoding.method=wfst",
    ),
}
DECODERS = ("greedy", "viterbi", "wfst", "beam", "hybrid")
GRAMMAR_SENTENCES = 5000


def default(bench: Bench) -> None:
    found = bench.score(run := bench.default())
    header("WER", "95% interval", "CER", "SER", "Words", "Speakers", "Parameters", "CPU s, all of training")
    interval = f"{found.interval[0]:.1%} to {found.interval[1]:.1%}"
    rates = f"{found.wer:.2%}", interval, f"{found.cer:.2%}", f"{found.ser:.1%}"
    row(*rates, found.words, found.speakers, f"{found.parameters:,}", f"{cpu_seconds(run):.0f}")


def models(bench: Bench) -> None:
    """On a quarter of the test strings. Each cell: WER, and CPU milliseconds for a second of speech."""
    header("Model", "Parameters", "Training, CPU s", *DECODERS)
    _model_row(bench, "default, on all strings", bench.default(), bench.corpus("quarter"))
    for name, changes in OTHERS.items():
        _model_row(bench, name, bench.run(name, "quarter", name, *changes), None)


def _model_row(bench: Bench, name: str, run: Path, on: Path | None) -> None:
    abilities, own = open_run(run).record.experiment.acoustic.abilities, bench.score(run, on=on)
    # A pretrained model is slow to hear the clips again, so it gets only its own decoder.
    others = () if abilities.pretrained else set(abilities.decoders) - {own.decoder}
    scores = {own.decoder: own} | {one: bench.score(run, f"decoding.method={one}", on=on) for one in others}
    cells = (f"{s.wer:.1%}, {1000 * s.real_time_factor:.1f} ms" if (s := scores.get(d)) else "" for d in DECODERS)
    row(name, f"{own.parameters:,}", f"{own.training_cpu_seconds:.0f}", *cells)


def language(bench: Bench) -> None:
    words, rng, text = keywords(), np.random.default_rng(0), bench.work / "grammar.txt"
    lines = (" ".join(map(words.get, grammar_sentence(rng))) + "\n" for _ in range(GRAMMAR_SENTENCES))
    text.write_text("".join(lines), "utf-8")
    systems = {
        "none: the lexicon alone": [NARROW, "decoding.language_weight=0"],
        "trigram": [NARROW],
        "trigram, by WFST": ["decoding.method=wfst"],
        "trigram, then recurrent": [NARROW, "language.neural.kind=recurrent"],
        "trigram, then Transformer": [NARROW, "language.neural.kind=transformer"],
    }
    header("Language model", "Perplexity", "WER", "Errors", "WER at 5 dB")
    for name, changes in systems.items():
        changes = [f"language={{text: {text}, transcripts: false}}", "decoding.method=beam", *changes]
        found = bench.score(bench.default(), *changes, on=bench.corpus("grammar"), noise=(5,))
        assert found.language.seen_sentences == found.language.oov_rate == 0
        perplexity = found.language.neural_perplexity or found.language.perplexity
        shown = f"{perplexity:.1f}" if found.weights["language_weight"] else ""
        row(name, shown, f"{found.wer:.2%}", _errors(found), f"{found.by['added_noise'][0].wer:.1%}")


def hybrid(bench: Bench) -> None:
    vocabulary = bench.work / "vocabulary.txt"
    vocabulary.write_text("\n".join(word for at, word in enumerate(keywords().values()) if at % 5 != 4), "utf-8")
    header("Decoder", "Out of vocabulary", "WER", "CER")
    for decoder in ("greedy", "wfst", "beam", "hybrid"):
        changes = [f"language.vocabulary={vocabulary}", f"decoding.method={decoder}", *[NARROW] * (decoder != "wfst")]
        found = bench.score(bench.default(), *changes)
        row(decoder, f"{found.language.oov_rate:.0%}", f"{found.wer:.1%}", f"{found.cer:.1%}")


def verses(bench: Bench) -> None:
    run = bench.run(
        "verses",
        "verses",
        "whisper-tiny",
        "protocol={name: unseen_text, validation: 0.1, test: 0.25}",
        "training={epochs: 2, checks: 1}",
        HALF,
    )
    saved = bench.work / "as-it-is" / f"{bench.split}.json"
    if not saved.exists():
        learn.score(run, model="openai/whisper-tiny", split=bench.split, to=saved.parent)
    before, after = Transcription.model_validate_json(saved.read_bytes()), bench.score(run)
    header("whisper-tiny", "WER", "95% interval", "CER", "WER, lenient", "Clips", "Words", "Training, CPU s")
    for name, found in (("as it is", before), ("fine-tuned", after)):
        interval = f"{found.interval[0]:.0%} to {found.interval[1]:.0%}"
        rates = f"{found.wer:.1%}", interval, f"{found.cer:.1%}", f"{found.profiles['lenient'].wer:.1%}"
        row(name, *rates, found.clips, found.words, f"{found.training_cpu_seconds:.0f}")
    print(f"\nTrained on {after.histories[0].clips} clips. Sentences seen: {after.language.seen_sentences:.0%}.")
    print(f"Leak: {after.leak}. Out of vocabulary: {after.language.oov_rate:.0%}.")


def wav2vec2(bench: Bench) -> None:
    header("`training.learning_rate`", "`acoustic.output_rate`", "Letters right in validation", "Training, CPU s")
    for rate, output_rate, checks in ((0.0003, 1, 3), (0.0001, 100, 1)):
        changes = [ONCE, HALF, UNTUNED, FOUR_LAYERS, f"acoustic.output_rate={output_rate}", "decoding.method=wfst"]
        changes.append(f"training={{batch_size: 2, learning_rate: {rate}, checks: {checks}}}")
        run = bench.run(f"wav2vec2-digits-{output_rate}", "digits", "wav2vec2", *changes)
        (history,) = open_run(run).histories
        row(rate, output_rate, f"{history.checks[-1].validation_accuracy:.1%}", f"{history.cpu_seconds:.0f}")
    found = bench.score(run)
    print(f"\nThe last: WER {found.wer:.1%} ({found.interval[0]:.1%} to {found.interval[1]:.1%}), {_errors(found)}")


def _errors(found: Transcription) -> str:
    return f"{found.substitutions + found.deletions + found.insertions} of {found.words:,}"
