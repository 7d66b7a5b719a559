"""The GMM-HMM as a classifier: each class is a phrase, and the best Viterbi path among them wins."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file
from scipy.special import log_softmax

from corpus.files import replacing
from corpus.learn.clips import Examples
from corpus.learn.hmm.acoustic import Acoustic
from corpus.learn.hmm.graph import phrase_graph
from corpus.learn.hmm.mixtures import Mixtures
from corpus.learn.hmm.tying import Tying
from corpus.learn.recogniser import Say, note_check
from corpus.learn.timing import timed
from corpus.text.phonemes import split_phones
from schemas.errors import AswatError
from schemas.experiment_models import Hmm
from schemas.experiment_results import Check, History, RunRecord

BEST = "hmm.safetensors"
RESUME = "resume.safetensors"
SHARPNESS = 10  # frames are far from independent, so a clip counts as this many in its probabilities


class WordHmm:
    acoustic: Acoustic

    def __init__(self, record: RunRecord, settings: Hmm) -> None:
        self.record, self.settings = record, settings

    def fit(self, train: Examples, validation: Examples, folder: Path, say: Say) -> History:
        history = self._read(folder / RESUME) if (folder / RESUME).exists() else self._start(train)
        passes = self._passes()
        for number in range(len(history.checks), len(passes)):
            with timed(history):
                if passes[number] == "double":
                    self.acoustic = self.acoustic.doubled()
                epoch = train.only(train.epoch(np.random.default_rng([self.record.seed, number])))
                graphs = (self.graphs[target] for target in epoch.targets.tolist())
                counts = self.acoustic.count(zip(map(self._normalised, epoch), graphs, strict=True))
                if passes[number] == "tie":
                    self.acoustic = self.acoustic.tied(counts, self.settings)
                    history.best = None  # triphones were asked for, so no monophone model is kept
                self.acoustic = self.acoustic.updated(counts)
                check = Check(epoch=number + 1, train_loss=-counts.likelihood / counts.frames)
                if len(validation):
                    logs = self._log_probabilities(validation)
                    check.validation_loss = -logs[np.arange(len(logs)), validation.targets].clip(-10).mean()
                    check.validation_accuracy = (logs.argmax(1) == validation.targets).mean()
            if note_check(history, check, say):
                history.parameters = self.acoustic.mixtures.parameters
                self._write(folder / BEST, history)
            self._write(folder / RESUME, history)
        return history

    def load(self, folder: Path) -> None:
        self._read(folder / BEST)

    def probabilities(self, clips: Iterable[np.ndarray]) -> np.ndarray:
        return np.exp(self._log_probabilities(clips))

    def _log_probabilities(self, clips: Iterable[np.ndarray]) -> np.ndarray:
        found = self.acoustic.scores(map(self._normalised, clips), list(self.graphs.values()))
        scores = np.full((len(found), len(self.record.classes)), -np.inf)
        scores[:, list(self.graphs)] = found.clip(-1e6)  # a clip too short for every phrase favours none
        return log_softmax(SHARPNESS * scores, axis=1)

    def _normalised(self, frames: np.ndarray) -> np.ndarray:
        return frames - frames.mean(0) if self.record.experiment.training.normalise == "clip" else frames

    def _passes(self) -> list[str]:
        """What each pass does besides re-estimating."""
        settings = self.settings
        passes = [""] * settings.monophone_passes + ["tie", *[""] * settings.passes] * settings.triphones
        return passes + ["double", *[""] * (settings.passes - 1)] * (settings.gaussians.bit_length() - 1)

    def _start(self, train: Examples) -> History:
        lexicon = train.lexicon()
        if unsayable := sorted(set(train.targets.tolist()) - set(lexicon)):
            names = ", ".join(self.record.classes[c] for c in unsayable[:5])
            raise AswatError(f"an hmm needs phonemes, and {names} have none; give their Arabic words under `labels`")
        self._set_lexicon(lexicon)
        sample = np.concatenate([self._normalised(clip) for clip in train.sample(256, np.random.default_rng(0))])
        self.acoustic = Acoustic.flat([state for graph in self.graphs.values() for state in graph.states], sample)
        return History()

    def _set_lexicon(self, lexicon: dict[int, str]) -> None:
        self.lexicon = sorted(lexicon.items())
        self.graphs = {c: phrase_graph([split_phones(word) for word in ipa.split()]) for c, ipa in self.lexicon}

    def _write(self, path: Path, history: History) -> None:
        notes = {
            "lexicon": json.dumps(self.lexicon),
            "tying": self.acoustic.tying.model_dump_json(),
            "history": history.model_dump_json(),
        }
        with replacing(path) as scratch:
            save_file({name: array.copy() for name, array in asdict(self.acoustic.mixtures).items()}, scratch, notes)

    def _read(self, path: Path) -> History:
        with safe_open(path, "np") as file:
            notes = file.metadata()
            mixtures = Mixtures(**{name: file.get_tensor(name) for name in file.offset_keys()})
        self._set_lexicon(dict(json.loads(notes["lexicon"])))
        self.acoustic = Acoustic(Tying.model_validate_json(notes["tying"]), mixtures)
        return History.model_validate_json(notes["history"])
