"""Where a sliding window goes: padding, stride, dilation and the size of the output."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cnnviz.errors import UserError
from cnnviz.i18n import _

Padding = int | Literal["valid", "same"]


@dataclass(frozen=True)
class Axis:
    """One direction of the slide: n cells, a filter of f, stride s, dilation d, and zeros before and after."""

    n: int
    f: int
    s: int = 1
    d: int = 1
    before: int = 0
    after: int = 0

    @property
    def span(self) -> int:
        return self.d * (self.f - 1) + 1

    @property
    def padded(self) -> int:
        return self.before + self.n + self.after

    @property
    def out(self) -> int:
        return (self.padded - self.span) // self.s + 1

    @property
    def out_transposed(self) -> int:
        return (self.n - 1) * self.s + self.span - self.before - self.after

    @property
    def dropped(self) -> int:
        """How many of the input's last cells the floor leaves out of every window."""
        return min(self.n, max(0, (self.padded - self.span) % self.s - self.after))

    def formula(self, name: str, transposed: bool = False) -> str:
        """The output size in LaTeX: the rule, the rule with these numbers, and the answer."""
        f, f_value = ("f", f"{self.f}") if self.d == 1 else ("(d(f-1)+1)", f"{self.span}")
        even = self.before == self.after
        p, p_value = ("2p", rf"2\cdot{self.before}") if even else ("(p_1+p_2)", f"({self.before}+{self.after})")
        if transposed:
            working = rf"({self.n}-1)\cdot{self.s}+{f_value}-{p_value}"
            return f"{name}=(n-1)s+{f}-{p}={working}={self.out_transposed}"
        floor = r"\left\lfloor\frac{%s}{%s}\right\rfloor+1"
        working = floor % (f"{self.n}+{p_value}-{f_value}", self.s)
        return f"{name}={floor % (f'n+{p}-{f}', 's')}={working}={self.out}"


@dataclass(frozen=True)
class Slide:
    """How a filter moves. "same" pads f − 1 in all; when that is odd, the extra zero goes at the end, as in PyTorch."""

    padding: Padding = 0
    stride: int = 1
    dilation: int = 1

    def __post_init__(self) -> None:
        known = self.padding in ("valid", "same") if isinstance(self.padding, str) else self.padding >= 0
        if not known or self.stride < 1 or self.dilation < 1:
            raise UserError(_("Padding is valid, same or a number from 0. Stride and dilation start at 1."))

    def axis(self, n: int, f: int) -> Axis:
        total = (
            2 * self.padding if isinstance(self.padding, int) else self.dilation * (f - 1) * (self.padding == "same")
        )
        return Axis(n, f, self.stride, self.dilation, total // 2, total - total // 2)

    def axes(self, size: tuple[int, ...], filter_size: tuple[int, ...]) -> tuple[Axis, Axis]:
        """Down and across, for a filter that must fit inside the padded input."""
        down, across = self.axis(size[0], filter_size[0]), self.axis(size[1], filter_size[1])
        if down.out < 1 or across.out < 1:
            raise UserError(
                _(
                    "The window ({f_h}×{f_w}) is larger than its input ({n_h}×{n_w} with padding). "
                    "Make it smaller, or add padding."
                ).format(f_h=down.span, f_w=across.span, n_h=down.padded, n_w=across.padded)
            )
        return down, across


def pad(volume: np.ndarray, down: Axis, across: Axis) -> np.ndarray:
    if (down.padded, across.padded) == volume.shape[:2]:
        return volume
    return np.pad(volume, [(down.before, down.after), (across.before, across.after), (0, 0)])


def windows(padded: np.ndarray, down: Axis, across: Axis) -> np.ndarray:
    """A view of every window of a padded (H, W, C) volume: (out_H, out_W, C, f_H, f_W)."""
    view = np.lib.stride_tricks.sliding_window_view(padded, (down.span, across.span), axis=(0, 1))  # type: ignore[call-overload]
    return view[:: down.s, :: across.s, :, :: down.d, :: across.d]


def shape_text(shape: tuple[int, ...]) -> str:
    return " × ".join(map(str, shape))
