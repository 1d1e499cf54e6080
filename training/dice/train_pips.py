"""Trains the two networks that give a second opinion on pips, on drawn scenes alone.

uv run --with torch,onnx python training/dice/train_pips.py scenes /tmp/scenes.pickle
uv run --with torch,onnx python training/dice/train_pips.py finder /tmp/scenes.pickle
uv run --with torch,onnx python training/dice/train_pips.py reader /tmp/scenes.pickle
uv run --with torch,onnx python training/dice/train_pips.py refine /tmp/scenes.pickle

This gives networks like the ones shipped, not the same bytes; `benchmarks/dice.py` scores them.
"""

import argparse
import math
import pickle
import random
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from flat_scenes import SIZE, Thing, draw_scene
from luck import between, chance, spread
from onnx.numpy_helper import to_array
from torch import nn
from torch.nn import functional

from table.vision.dice import faint_pips

Scene = tuple[np.ndarray, list[Thing]]

# Channels, kernel, stride and padding of each layer.
LAYERS = {
    "finder": [
        (16, 3, 2, 1),
        (32, 3, 2, 1),
        *[(32, 3, 1, 1)] * 2,
        *[(32, 5, 1, 2)] * 2,
        (4, 1, 1, 0),
    ],
    "reader": [
        (32, 5, 2, 2),
        (32, 3, 1, 1),
        (64, 3, 2, 1),
        (64, 3, 1, 1),
        (96, 3, 2, 1),
        (96, 3, 1, 0),
        (128, 3, 1, 0),
        (7, 1, 1, 0),
    ],
}
STEPS = {"scenes": 18_000, "finder": 5_000, "reader": 11_000, "refine": 4_000}


def build(name: str) -> nn.Sequential:
    layers, channels = [], 4
    for width, kernel, stride, padding in LAYERS[name]:
        layers += [nn.Conv2d(channels, width, kernel, stride, padding)]
        layers += [nn.BatchNorm2d(width), nn.ReLU(inplace=True)]
        channels = width
    return nn.Sequential(*layers[:-2]).to(memory_format=torch.channels_last)


def folded(net: nn.Sequential) -> list[nn.Conv2d]:
    """Each normalisation folded into its convolution."""
    net.eval()
    pairs = zip(net[:-1:3], net[1::3], strict=True)
    return [*(nn.utils.fuse_conv_bn_eval(conv, norm) for conv, norm in pairs), net[-1]]


def saved(name: str) -> Path:
    return Path(faint_pips.__file__).with_name(f"pip_{name}.onnx")


def chained(convs: list[nn.Conv2d]) -> nn.Sequential:
    return nn.Sequential(*[layer for conv in convs for layer in (conv, nn.ReLU())][:-1])


def save(convs: list[nn.Conv2d], name: str) -> None:
    example = torch.zeros(1, 4, faint_pips.CROP, faint_pips.CROP)
    torch.onnx.export(chained(convs), (example,), saved(name), opset_version=13, dynamo=False)


def predict(net: nn.Sequential, images: list[np.ndarray]) -> torch.Tensor:
    batch = torch.from_numpy(np.stack([faint_pips.contrasts(image) for image in images]))
    return net(batch.permute(0, 3, 1, 2))


def finder_truth(things: list[Thing]) -> np.ndarray:
    """By cell: whether a die's centre is near, the way to it, its size, and if that counts."""
    y, x = np.mgrid[: SIZE : faint_pips.FINDER_STRIDE, : SIZE : faint_pips.FINDER_STRIDE]
    truth = np.zeros((5, *x.shape), np.float32)
    truth[4] = 1
    least, most = faint_pips.FINDER_SIDES
    for die in (thing for thing in things if thing.value and thing.side < 1.4 * most):
        away = np.hypot(x - die.x, y - die.y) / die.side
        truth[4, away < 0.36] = 0
        if least <= die.side <= most and min(*die[:2], SIZE - die.x, SIZE - die.y) > 4:
            near = away < 0.2
            truth[0, near] = truth[4, near] = 1
            truth[1:3, near] = (
                np.array([die.x - x[near], die.y - y[near]]) / faint_pips.FINDER_STRIDE
            )
            truth[3, near] = math.log(die.side / faint_pips.DIE_IN_CROP)
    return truth


def finder_loss(net: nn.Sequential, scenes: list[Scene]) -> torch.Tensor:
    images, things = zip(*random.sample(scenes, 8), strict=True)
    truth = torch.from_numpy(np.stack([finder_truth(each) for each in things]))
    found = predict(net, images)
    there = functional.binary_cross_entropy_with_logits(
        found[:, 0], truth[:, 0], truth[:, 4] * (1 + truth[:, 0])
    )
    errors = (found[:, 1:] - truth[:, 1:4]).abs() * torch.tensor([1, 1, 4])[:, None, None]
    return 30 * (there + 0.5 * (errors.sum(1) * truth[:, 0]).mean())


def reader_example(scenes: list[Scene]) -> tuple[np.ndarray, int]:
    """A die as roughly as the finder frames it, or something that might be taken for one."""
    wants_die = chance(0.82)
    while True:
        image, things = random.choice(scenes)
        thing = random.choice(things) if things else None
        if not wants_die and (thing is None or chance(0.3)):
            thing = Thing(between(0, SIZE), between(0, SIZE), spread(15, 40), 0)
        if thing is None or not 6 < min(thing[:2]) <= max(thing[:2]) < SIZE - 6:
            continue
        x, y, side, value = thing
        if wants_die and value and side < 48:
            x, y = (axis + random.gauss(0, 0.045 * side) for axis in (x, y))
            return faint_pips.crop(image, x, y, side * spread(0.85, 1.18), between(0, 360)), value
        if value and chance(0.6):
            continue
        if value:
            x, y = (axis + between(-1, 1) * side for axis in (x, y))
            side = min(side * between(0.5, 1.1), spread(20, 45))
        if not wants_die and not any(frames(die, x, y, side) for die in things):
            return faint_pips.crop(image, x, y, side, between(0, 360)), 0


def frames(die: Thing, x: float, y: float, side: float) -> bool:
    return bool(die.value) and math.dist((x, y), die[:2]) < 0.4 * die.side and side > die.side / 2


def reader_loss(net: nn.Sequential, scenes: list[Scene]) -> torch.Tensor:
    crops, values = zip(*(reader_example(scenes) for _ in range(96)), strict=True)
    return functional.cross_entropy(predict(net, crops).flatten(1), torch.tensor(values))


def train(name: str, scenes: list[Scene], steps: int) -> None:
    net = build(name)
    if name == "finder":
        net[-1].bias.data[0] = -4  # Few cells hold a die.
    fit(net, finder_loss if name == "finder" else reader_loss, scenes, steps, 4e-3)
    save(folded(net), name)


def fit(net: nn.Sequential, loss_of: Callable, scenes: list[Scene], steps: int, rate: float):
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.1)
    total = 0.0
    for step in range(1, steps + 1):
        loss = loss_of(net, scenes)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        total += loss.item()
        if step % 500 == 0:
            print(f"{step}/{steps}: loss {total / 500:.3f}", flush=True)
            total = 0.0


def as_found(scenes: list[Scene]) -> list[tuple[np.ndarray, Thing]]:
    """Whatever the finder takes for a die, framed as it frames it, with the true value."""
    examples = []
    for image, things in scenes:
        dice = [thing for thing in things if thing.value]
        for _, x, y, side in faint_pips.finds_in(image):
            framed = [die for die in dice if frames(die, x, y, side)]
            near = any(math.dist((x, y), die[:2]) < 0.6 * die.side for die in dice)
            if (framed or not near) and 8 < min(x, y) <= max(x, y) < SIZE - 8:
                examples.append((image, Thing(x, y, side, framed[0].value if framed else 0)))
    return examples


def refine(scenes: list[Scene], steps: int) -> None:
    """Trains the saved reader on, mostly on the finder's own finds and mistakes."""
    convs = list(build("reader")[::3])
    net, weights = chained(convs), onnx.load(saved("reader")).graph.initializer
    net.load_state_dict({each.name: torch.tensor(to_array(each)) for each in weights})
    found = as_found(scenes)

    def loss_of(net: nn.Sequential, scenes: list[Scene]) -> torch.Tensor:
        examples = [reader_example(scenes) for _ in range(24)]
        for image, (x, y, side, value) in random.sample(found, 40):
            x, y = (axis + random.gauss(0, 0.02 * side) for axis in (x, y))
            crop = faint_pips.crop(image, x, y, side * spread(0.88, 1.1), between(0, 360))
            examples.append((crop, value))
        crops = [varied(crop) for crop, _ in examples]
        values = torch.tensor([value for _, value in examples])
        return functional.cross_entropy(predict(net, crops).flatten(1), values)

    fit(net, loss_of, scenes, steps, 7e-4)
    save(convs, "reader")


def varied(crop: np.ndarray) -> np.ndarray:
    """Mirrored and in other colours, so that no one die is learnt by heart."""
    return np.ascontiguousarray(crop[:, :: random.choice([1, -1]), random.sample(range(3), 3)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=STEPS)
    parser.add_argument("scenes", type=Path, help="where the drawn scenes are kept")
    parser.add_argument("--steps", type=int, help="scenes to draw, or batches to learn from")
    options = parser.parse_args()
    steps = options.steps or STEPS[options.job]
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random.seed(0)
    if options.job == "scenes":
        options.scenes.write_bytes(pickle.dumps([draw_scene(seed) for seed in range(steps)]))
    elif options.job == "refine":
        refine(pickle.loads(options.scenes.read_bytes()), steps)
    else:
        train(options.job, pickle.loads(options.scenes.read_bytes()), steps)


if __name__ == "__main__":
    main()
