"""Train the sliding-window classifier on 4,000 of the shipped digits: `python recipes/windows.py`.

A window shows a digit if one lies near its middle. It is background if it is empty, or shows only parts of digits.
The 1,000 held-out digits are read once, after the last step.
"""

import torch
import torch.nn.functional as F
from safetensors.torch import save_file
from torch import Tensor

from cnnviz import digits
from cnnviz.detection.regions import classifier
from cnnviz.detection.regions.classifier import BACKGROUND, WINDOW
from cnnviz.paths import ASSETS

SEED, STEPS, BATCH, PEAK_RATE = 0, 6000, 64, 4e-3
NEAR, FAR, NEIGHBOUR = 2.5, 5.5, 17  # pixels from the window's middle; some window is within 2 of any point


def spread(limit: float, *shape: int) -> Tensor:
    return limit * (2 * torch.rand(*shape) - 1)


def away(count: int, least: float, most: float) -> Tensor:
    """Offsets (count, 2) whose larger part lies between `least` and `most` pixels, more often near `least`."""
    direction = spread(1, count, 2)
    return direction / direction.abs().amax(1, keepdim=True) * (least + (most - least) * torch.rand(count, 1) ** 2)


def place(images: Tensor, offsets: Tensor) -> Tensor:
    """Move each digit, and scale, slant and bend it as other hands would."""
    count = len(images)
    matrix = (torch.eye(2) + spread(0.2, count, 2, 2)) * spread(0.3, count, 1, 1).exp()
    shift = -matrix @ offsets[..., None] * 2 / WINDOW
    grid = F.affine_grid(torch.cat([matrix, shift], 2), list(images.shape), align_corners=False)
    bend = F.interpolate(spread(0.07, count, 2, 5, 5), WINDOW, mode="bilinear").permute(0, 2, 3, 1)
    return F.grid_sample(images, grid + bend, align_corners=False)


def windows(part: digits.Digits, count: int) -> tuple[Tensor, Tensor]:
    def draw() -> tuple[Tensor, Tensor]:
        chosen = torch.randint(len(part.labels), (count,)).numpy()
        return torch.tensor(part.images[chosen])[:, None] / 255, torch.tensor(part.labels[chosen])

    images, labels = draw()
    background = torch.rand(count) < 0.4
    offsets = torch.where(background[:, None], away(count, FAR, 22), spread(NEAR, count, 2))
    x = place(images, offsets)
    for _neighbour in range(2):
        beside = offsets + away(count, NEIGHBOUR, 28)
        shown = (torch.rand(count) < 0.5) & (beside.abs().amax(1) > FAR)
        x = x.maximum(place(draw()[0], beside) * shown.view(-1, 1, 1, 1))
    return x ** spread(0.6, count, 1, 1, 1).exp(), labels.masked_fill(background, BACKGROUND)


def main() -> None:
    torch.manual_seed(SEED)
    torch.set_num_threads(1)  # sums in a fixed order
    training, held_out = digits.split()
    model = classifier.build().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, STEPS)
    for _step in range(STEPS):
        x, y = windows(training, BATCH)
        optimiser.zero_grad()
        F.cross_entropy(model(x), y).backward()
        optimiser.step()
        schedule.step()
    guesses = model(torch.tensor(held_out.images)[:, None] / 255).argmax(1)
    print(f"Held-out accuracy: {(guesses.numpy() == held_out.labels).mean():.1%}")
    save_file(
        {name: values.contiguous() for name, values in model.state_dict().items()},
        ASSETS / "models" / "windows.safetensors",
    )


if __name__ == "__main__":
    main()
