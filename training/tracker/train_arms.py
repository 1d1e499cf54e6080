r"""Trains the network that finds arms, heads and hands' grips, on drawn scenes alone.

uv run --with torch,numba,onnx,safetensors,huggingface_hub \
    python training/tracker/train_arms.py WORK

It takes about a quarter of an hour on one core, and writes WORK/arms.onnx, which belongs in
`table/vision/motion`.
"""

import argparse
import random
from pathlib import Path

import arm_scenes
import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional
from train_finder import export

from table.vision.geometry.rectified import in_logarithms
from table.vision.motion.arms import PLANES, planes

BATCH, FRESH, KEPT = 24, 4, 12_000
RATE = 6e-3
MISSING = torch.tensor([1.6, 1])[:, None, None]
"""Missing an arm is worse than imagining one."""
CELLS = arm_scenes.SIDE // 2


def layer(before, after, stride=1, reach=1):
    convolution = nn.Conv2d(before, after, 3, stride, reach, reach, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class ArmNetwork(nn.Module):
    def __init__(self):
        super().__init__()
        self.at2 = nn.Sequential(layer(PLANES, 16, 2), layer(16, 16))
        self.at4 = nn.Sequential(layer(16, 32, 2), layer(32, 32))
        self.at8 = nn.Sequential(layer(32, 48, 2), layer(48, 48, reach=2), layer(48, 32))
        self.up4, self.up2, self.maps = layer(32, 16), layer(16, 16), nn.Conv2d(16, 2, 1)
        self.maps.bias.data[:] = torch.tensor([-2.0, -6.0])

    def forward(self, x):
        at4 = self.at4(at2 := self.at2(x))
        wide = self.up4(at4 + functional.interpolate(self.at8(at4), scale_factor=2.0))
        return self.maps(self.up2(at2 + functional.interpolate(wide, scale_factor=2.0)))


def example():
    """The network's planes, and the two maps that it should give."""
    now, before, board, seen, people, grips = arm_scenes.scene()
    rows, columns = np.mgrid[:CELLS, :CELLS] * 2 + 0.75
    bells = [np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / 14) for x, y in grips]
    masks = [
        cv2.resize(mask, (CELLS, CELLS), interpolation=cv2.INTER_AREA) for mask in (people, seen)
    ]
    want = np.stack([masks[0], np.max([0 * rows, *bells], axis=0) * masks[1]])
    given = planes(in_logarithms(now), in_logarithms(before), board > 0.5, seen > 0.5)
    return given.astype(np.float16), want.astype(np.float16)


def turned(pair):
    turns, way = random.randrange(4), random.choice([1, -1])
    return [np.rot90(part, turns, (1, 2))[:, ::way] for part in pair]


def train(work, steps):
    net = ArmNetwork().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(net.parameters(), RATE, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, steps, pct_start=0.05)
    kept, sums = [example() for _ in range(400)], 0
    for step in range(1, steps + 1):
        kept = kept[-KEPT:] + [example() for _ in range(FRESH)]
        batch = zip(*map(turned, random.sample(kept, BATCH)), strict=True)
        given, want = (torch.from_numpy(np.stack(part)).float() for part in batch)
        maps = net(given.contiguous(memory_format=torch.channels_last))
        each = functional.binary_cross_entropy_with_logits(
            maps, want, reduction="none", pos_weight=MISSING
        )
        each = each.mean((0, 2, 3)) * torch.tensor([1, 6])
        optimiser.zero_grad()
        each.sum().backward()
        optimiser.step()
        schedule.step()
        sums += each.detach()
        if step % 250 == 0 or step == steps:
            print(step, *(f"{value / 250:.4f}" for value in sums.tolist()), flush=True)
            export(net, work / "arms.onnx", PLANES, ["maps"])
            sums = 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--steps", type=int, default=5000)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    train(arguments.work, arguments.steps)
