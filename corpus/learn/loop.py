"""The one training loop of all networks. It knows nothing of what they predict."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import nn

from corpus.files import replacing
from corpus.learn.optimisers import Optimisers
from corpus.learn.progress import Say, note_check, timed
from schemas.errors import AswatError
from schemas.experiment import Training
from schemas.experiment_results import Check, History

BEST = "network.safetensors"
RESUME = "resume.safetensors"


class Task(Protocol):
    steps_per_epoch: int
    scaffolding: nn.ModuleList  # layers that only training needs

    def step(self, step: int) -> tuple[torch.Tensor, torch.Tensor]:
        """The loss and the accuracy on that step's batch, which must depend on nothing but `step`."""

    def validate(self) -> tuple[float | None, float | None]:
        """The same on the validation clips, if there are any."""


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def fit(
    network: nn.Module,
    task: Task,
    settings: Training,
    seed: int,
    folder: Path,
    say: Say,
    best: str = BEST,
    faster: Mapping[nn.Module, float] | None = None,
) -> History:
    """Leave the weights that did best on validation in `folder`. A resumed run ends as an unbroken one would."""
    steps = max(settings.epochs * task.steps_per_epoch, settings.min_steps)
    stretches = np.array_split(np.arange(steps), min(settings.checks, steps))
    trained = nn.ModuleList([network, task.scaffolding])
    optimisers = Optimisers(trained, settings, faster or {})
    history = History(parameters=sum(weights.numel() for weights in network.parameters()), device=best_device().type)
    if (folder / RESUME).exists():
        history = _resume(folder / RESUME, trained, optimisers)
        say(f"Resuming after epoch {history.checks[-1].epoch:.0f}")
    for stretch in stretches[len(history.checks) :]:
        with timed(history):
            torch.manual_seed(int(np.random.default_rng([seed, stretch[0]]).integers(2**63)))
            trained.train()
            totals = torch.zeros(2, device=best_device())
            for step in stretch.tolist():
                with torch.autocast(best_device().type, torch.bfloat16, settings.bfloat16):
                    loss, accuracy = task.step(step)
                trained.zero_grad()
                loss.backward()
                if settings.max_gradient_norm:
                    nn.utils.clip_grad_norm_(trained.parameters(), settings.max_gradient_norm)
                optimisers.step(_rate(settings, step / steps, step // task.steps_per_epoch))
                totals += torch.stack([loss.detach(), accuracy])
            validation_loss, validation_accuracy = task.validate()
        train_loss, train_accuracy = (totals / len(stretch)).tolist()
        if not np.isfinite(train_loss):
            raise AswatError("training diverged; lower training.learning_rate")
        check = Check(
            epoch=(stretch[-1] + 1) / task.steps_per_epoch,
            train_loss=train_loss,
            train_accuracy=train_accuracy,
            validation_loss=validation_loss,
            validation_accuracy=validation_accuracy,
        )
        if note_check(history, check, say):
            _save(folder / best, network.state_dict(), history)
        _save(folder / RESUME, trained.state_dict() | optimisers.tensors(), history)
    return history


def _rate(settings: Training, progress: float, epoch: int) -> float:
    """The share of the full learning rate."""
    if settings.schedule == "triangle":
        return min((progress + 0.005) / 0.1, (1 - progress) / 0.9)
    return 0.5 ** (epoch // 10) if settings.schedule == "halving" else 1


def _save(path: Path, tensors: dict[str, torch.Tensor], history: History) -> None:
    with replacing(path) as scratch:
        copies = {name: tensor.cpu().clone(memory_format=torch.contiguous_format) for name, tensor in tensors.items()}
        save_file(copies, scratch, {"history": history.model_dump_json()})


def _resume(path: Path, network: nn.Module, optimisers: Optimisers) -> History:
    with safe_open(path, "pt") as file:
        tensors = {name: file.get_tensor(name) for name in file.offset_keys()}
        network.load_state_dict({name: tensors.pop(name) for name in network.state_dict()})
        optimisers.restore(tensors)
        return History.model_validate_json(file.metadata()["history"])
