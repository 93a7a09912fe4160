"""VGG-16's convolutions, forwards and back to the pixels. Volumes are (n_H, n_W, n_c), as in the course.

The weights never change, so the backward pass is written out: it works in place and frees each activation as it goes.
"""

import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cache, cached_property

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from cnnviz import weights
from cnnviz.images import Pixels
from cnnviz.style import layers, winograd

_WINOGRAD_FROM = 150  # positions; with fewer, reading the larger filters costs more than they save
_loading = threading.Lock()


@dataclass
class Trace:
    """What a forward pass leaves for the backward pass."""

    activations: dict[str, Tensor] = field(default_factory=dict)
    pools: dict[str, Tensor] = field(default_factory=dict)  # where each maximum lay, by the layer after the pool


class _Convolution:
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self.weight, self.bias = weight.contiguous(memory_format=torch.channels_last), bias

    @cached_property
    def filters(self) -> Tensor:
        return winograd.transform(self.weight)

    def forward(self, x: Tensor) -> Tensor:
        if self._suits_winograd(x):
            return winograd.convolve(x, self.filters).add_(self.bias)
        return _volume(functional.conv2d(_batch(x), self.weight, self.bias, padding=1))

    def backward(self, gradient: Tensor) -> Tensor:
        if self._suits_winograd(gradient):
            return winograd.convolve_back(gradient, self.filters)
        return _volume(functional.conv_transpose2d(_batch(gradient), self.weight, padding=1))

    def _suits_winograd(self, x: Tensor) -> bool:
        is_large = self.weight.shape[1] > 3 and x.shape[0] * x.shape[1] >= _WINOGRAD_FROM
        return is_large and x.is_cpu and x.dtype == torch.float32


class Network:
    """It keeps nothing of any picture, so visitors can share one."""

    def __init__(self, device: str = "cpu", dtype: torch.dtype = torch.float32) -> None:
        self.device, self.dtype = device, dtype
        self._mean, self._std = torch.tensor([layers.MEAN, layers.STD], device=device)
        with safe_open(weights.fetch(layers.MODEL), "pt") as file:

            def read(name: str, part: str) -> Tensor:
                tensor: Tensor = file.get_tensor(f"features.{layers.torchvision_index(name)}.{part}")
                return tensor.to(device, dtype)

            self._layers = {name: _Convolution(read(name, "weight"), read(name, "bias")) for name in layers.NAMES}

    def tensor(self, pixels: Pixels) -> Tensor:
        """A picture as the network takes it, from 0 to 1."""
        return torch.tensor(pixels, device=self.device) / 255

    def activations(self, pixels: Pixels, names: Collection[str]) -> dict[str, Tensor]:
        every = self.forward(self.tensor(pixels), names).activations
        return {name: every[name] for name in names}

    def forward(self, picture: Tensor, needed: Collection[str]) -> Trace:
        """Every layer down to the deepest that is needed."""
        trace = Trace()
        x = ((picture - self._mean) / self._std).to(self.dtype)
        for name in layers.NAMES[: max(map(layers.NAMES.index, needed), default=-1) + 1]:
            if layers.follows_pool(name):
                pooled, trace.pools[name] = functional.max_pool2d(_batch(x), 2, return_indices=True)
                x = _volume(pooled)
            x = trace.activations[name] = self._layers[name].forward(x).relu_()
        return trace

    def backward(self, trace: Trace, add_gradient: Callable[[str, Tensor, Tensor], None]) -> Tensor:
        """∂J/∂picture. `add_gradient(name, a, gradient)` adds each layer's own part of ∂J/∂a. Uses the trace up."""
        gradient = torch.zeros_like(next(reversed(trace.activations.values())))
        while trace.activations:
            name, a = trace.activations.popitem()
            add_gradient(name, a, gradient)
            gradient = self._layers[name].backward(gradient.mul_(a.sign_()))  # the sign is the ReLU's slope
            if name in trace.pools:
                size = next(reversed(trace.activations.values())).shape[:2]
                gradient = _volume(
                    functional.max_unpool2d(_batch(gradient), trace.pools.pop(name), (2, 2), output_size=size)
                )
        return gradient / self._std


def warm_up() -> None:
    """Load the shared network and prepare its filters, so that the first run starts at once."""
    network = fastest()
    network.forward(torch.zeros(208, 208, 3, device=network.device), layers.STYLE)


def fastest() -> Network:
    """The shared network: on a GPU if there is one, and in bfloat16 on a processor with matrix units for it."""
    with _loading:
        return _fastest()


@cache
def _fastest() -> Network:
    if torch.cuda.is_available():
        return Network("cuda")
    if torch.backends.mps.is_available():
        return Network("mps")
    return Network("cpu", torch.bfloat16 if torch.cpu.get_capabilities().get("amx_bf16") else torch.float32)


def _batch(volume: Tensor) -> Tensor:
    return volume[None].permute(0, 3, 1, 2)


def _volume(batch: Tensor) -> Tensor:
    return batch[0].permute(1, 2, 0).contiguous()
