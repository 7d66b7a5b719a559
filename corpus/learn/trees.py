"""Random forests and XGBoost, on a clip's features or on a trained network's last hidden layer."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors.numpy import load_file, save_file

from corpus.learn.clips import Examples
from corpus.learn.extra import needing_the_extra
from corpus.learn.progress import Say, timed
from schemas.experiment_models import Trees
from schemas.experiment_results import History, RunRecord

if TYPE_CHECKING:
    from corpus.learn.classifier import NetworkClassifier


class Forest:
    """Grown by scikit-learn, and kept as plain arrays, since scikit-learn can only pickle it."""

    def fit(self, vectors: np.ndarray, targets: np.ndarray, classes: int, shape: Trees, seed: int) -> int:
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(shape.count, max_depth=shape.depth, random_state=seed, n_jobs=-1)
        trees = [estimator.tree_ for estimator in forest.fit(vectors, targets).estimators_]
        self.nodes = {
            name: np.concatenate([getattr(tree, name) for tree in trees])
            for name in ("children_left", "children_right", "feature", "threshold")
        }
        self.nodes["roots"] = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        self.nodes["shares"] = np.zeros((len(self.nodes["feature"]), classes), np.float32)
        self.nodes["shares"][:, forest.classes_] = np.concatenate([tree.value[:, 0] for tree in trees])
        return len(self.nodes["feature"])

    def save(self, folder: Path) -> None:
        save_file(self.nodes, folder / "forest.safetensors")

    def load(self, folder: Path) -> None:
        self.nodes = load_file(folder / "forest.safetensors")

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        nodes, roots = self.nodes, self.nodes["roots"]
        at = np.tile(roots, (len(vectors), 1))
        while (inner := nodes["children_left"][at] >= 0).any():
            left = np.take_along_axis(vectors, nodes["feature"][at] * inner, 1) <= nodes["threshold"][at]
            at = np.where(inner, roots + np.where(left, nodes["children_left"][at], nodes["children_right"][at]), at)
        return nodes["shares"][at].mean(1)


class Boosted:
    booster: Any

    def fit(self, vectors: np.ndarray, targets: np.ndarray, classes: int, shape: Trees, seed: int) -> int:
        with needing_the_extra():
            import xgboost

        settings = {"num_class": classes, "max_depth": shape.depth, "eta": shape.learning_rate, "seed": seed}
        data = xgboost.DMatrix(vectors, targets)
        self.booster = xgboost.train({"objective": "multi:softprob", **settings}, data, shape.count)
        return sum(tree.count("\n") for tree in self.booster.get_dump())

    def save(self, folder: Path) -> None:
        self.booster.save_model(folder / "xgboost.ubj")

    def load(self, folder: Path) -> None:
        with needing_the_extra():
            import xgboost

        self.booster = xgboost.Booster(model_file=folder / "xgboost.ubj")

    def probabilities(self, vectors: np.ndarray) -> np.ndarray:
        return self.booster.inplace_predict(vectors)


class TreeClassifier:
    def __init__(self, record: RunRecord, shape: Trees) -> None:
        self.record, self.shape = record, shape
        self.trees = Forest() if shape.kind == "random_forest" else Boosted()
        self.network: NetworkClassifier | None = None
        if record.experiment.network:
            from corpus.learn import classifier

            self.network = classifier.NetworkClassifier(record)

    def fit(self, train: Examples, validation: Examples, folder: Path, say: Say) -> History:
        history = self.network.fit(train, validation, folder, say) if self.network else History()
        with timed(history):
            train = train.sample(self.shape.max_clips, self.record.seed)
            vectors, classes = np.concatenate(list(self._vectors(train))), len(self.record.classes)
            history.parameters += self.trees.fit(vectors, train.targets, classes, self.shape, self.record.seed)
        self.trees.save(folder)
        return history

    def load(self, folder: Path) -> None:
        if self.network:
            self.network.load(folder)
        self.trees.load(folder)

    def probabilities(self, clips: Iterable[np.ndarray]) -> np.ndarray:
        return np.concatenate([self.trees.probabilities(vectors) for vectors in self._vectors(clips)])

    def _vectors(self, clips: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        remaining = iter(clips)
        while chunk := list(islice(remaining, 256)):
            yield self.network.embeddings(chunk) if self.network else np.stack(chunk).reshape(len(chunk), -1)
