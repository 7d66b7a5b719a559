"""Adam, and Muon for the hidden matrices, behind one step and one flat set of tensors to save."""

from collections.abc import Iterable, Mapping

import torch
from torch import nn

from schemas.experiment import Training

MUON_RATE = 5  # times Adam's


class Muon(torch.optim.Optimizer):
    """Momentum made nearly orthogonal. torch's own refuses convolutions, and its bfloat16 is slow on most CPUs."""

    def __init__(self, parameters: Iterable[nn.Parameter], lr: float, weight_decay: float) -> None:
        super().__init__(parameters, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weights in group["params"]:
            if weights.grad is None:  # frozen, or in a layer that this step dropped
                continue
            if not self.state[weights]:
                self.state[weights]["momentum"] = torch.zeros_like(weights)
            momentum = self.state[weights]["momentum"].lerp_(weights.grad, 0.1)
            update = _orthogonalised(weights.grad.lerp(momentum, 0.9).flatten(1)).reshape(weights.shape)
            weights.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update, alpha=group["lr"])


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Four Newton-Schulz steps, with the coefficients of Jordan and others (2024)."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix


class Optimisers:
    def __init__(self, network: nn.Module, settings: Training, faster: Mapping[nn.Module, float]) -> None:
        """`faster` has the layers that learn at some multiple of the rate."""
        rate, decay = settings.learning_rate, settings.weight_decay
        muon = settings.optimiser == "muon"
        hidden: list[nn.Parameter] = []
        others: list[nn.Parameter] = []
        grouped = {weights for layer in faster for weights in layer.parameters()}
        for name, weights in network.named_parameters():
            if weights in grouped:
                continue
            is_matrix = "encoder." in name and "weight" in name and weights.ndim > 1 and weights.shape[1] > 1
            (hidden if muon and is_matrix else others).append(weights)
        adam = torch.optim.AdamW if muon else torch.optim.Adam  # plain Adam's decay is the papers' L2 penalty
        self._all: list[torch.optim.Optimizer] = [adam(others, rate, weight_decay=decay, fused=True)]
        for layer, times in faster.items():
            self._all[0].add_param_group({"params": list(layer.parameters()), "lr": rate * times})
        if hidden:
            self._all.append(Muon(hidden, MUON_RATE * rate, decay))
        self._full_rates = [(group, group["lr"]) for optimiser in self._all for group in optimiser.param_groups]

    def step(self, rate_share: float) -> None:
        for group, rate in self._full_rates:
            group["lr"] = rate * rate_share
        for optimiser in self._all:
            optimiser.step()

    def tensors(self) -> dict[str, torch.Tensor]:
        return {
            f"{which}/{index}/{name}": tensor
            for which, optimiser in enumerate(self._all)
            for index, state in optimiser.state_dict()["state"].items()
            for name, tensor in state.items()
        }

    def restore(self, tensors: dict[str, torch.Tensor]) -> None:
        for key, tensor in tensors.items():
            which, index, name = key.split("/")
            optimiser = self._all[int(which)]
            weights = [weights for group in optimiser.param_groups for weights in group["params"]][int(index)]
            # Fused Adam walks memory, so its state must be laid out as the weights are.
            like = torch.empty_like(weights) if tensor.ndim else torch.empty((), device=weights.device)
            optimiser.state[weights][name] = like.copy_(tensor)
