r"""Trains the network that finds miniatures, on drawn scenes alone.

uv run --with torch,numba,onnx,safetensors,huggingface_hub \
    python training/tracker/train_finder.py WORK

It takes about two hours on one core, keeps its progress in the folder WORK, and goes on from there
when it is started again. It ends by writing WORK/finder.onnx, which belongs in
`table/vision/detect`. This gives a network like the one shipped, not the same bytes;
`benchmarks/accuracy.py` scores it.

The first layers start from those of timm's ResNet-18 (`resnet18.a1_in1k`, Apache-2.0).
"""

import argparse
import copy
import random
import time
from pathlib import Path

import cv2
import numpy as np
import scenes
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

STRIDE, CELLS = 4, scenes.SIDE // 4
PAIRS, FRESH_PAIRS, KEPT_PAIRS = 8, 4, 1500
RATE = 1.2e-3
MAPS, LOOKS = 12, 32
"""The maps are in the order of `table/vision/detect/network.py`."""


def convolution(before, after, kernel=3, stride=1):
    return nn.Conv2d(before, after, kernel, stride, kernel // 2, bias=False)


def layer(before, after, kernel=3):
    return nn.Sequential(convolution(before, after, kernel), nn.BatchNorm2d(after))


class Block(nn.Module):
    """Named as in ResNet, so that its weights load."""

    def __init__(self, before, after):
        super().__init__()
        stride = after // before
        self.conv1, self.bn1 = convolution(before, after, 3, stride), nn.BatchNorm2d(after)
        self.conv2, self.bn2 = convolution(after, after), nn.BatchNorm2d(after)
        self.downsample = nn.Identity()
        if stride > 1:
            self.downsample = nn.Sequential(convolution(before, after, 1, 2), nn.BatchNorm2d(after))

    def forward(self, x):
        inner = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        return (inner + self.downsample(x)).relu_()


class Finder(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1, self.bn1 = convolution(4, 64, 7, 2), nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(Block(64, 64))
        self.layer2 = nn.Sequential(Block(64, 128), Block(128, 128))
        self.layer3 = nn.Sequential(Block(128, 256))
        self.from16, self.from8, self.mix8 = layer(256, 96, 1), layer(128, 96, 1), layer(96, 96)
        self.up8, self.from4, self.mix4 = layer(96, 48, 1), layer(64, 48, 1), layer(48, 48)
        self.maps = nn.Conv2d(48, MAPS, 1)
        self.looks = nn.Sequential(layer(96 + 128, 96, 1), nn.ReLU(), nn.Conv2d(96, LOOKS, 1))
        nn.init.normal_(self.maps.weight, std=0.02)
        nn.init.zeros_(self.maps.bias)
        self.maps.bias.data[0] = -4

    def forward(self, x):
        at4 = self.layer1(functional.max_pool2d(self.bn1(self.conv1(x)), 3, 2, 1).relu_())
        at8 = self.layer2(at4)
        wide = functional.interpolate(self.from16(self.layer3(at8)), scale_factor=2.0)
        mixed = self.mix8((wide + self.from8(at8)).relu_()).relu_()
        fine = functional.interpolate(self.up8(mixed), scale_factor=2.0) + self.from4(at4)
        return self.maps(self.mix4(fine.relu_()).relu_()), self.looks(torch.cat([mixed, at8], 1))


def pretrained():
    net, weights = (
        Finder(),
        load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")),
    )
    # Ours takes blue, green, red and the tilt.
    weights["conv1.weight"] = functional.pad(weights["conv1.weight"].flip(1), (0, 0, 0, 0, 0, 1))
    net.load_state_dict(weights, strict=False)
    return net.to(memory_format=torch.channels_last)


def mirrored(scene):
    truth = scene.truth.copy()
    truth[:, 0], truth[:, 5] = scenes.SIDE - 1 - truth[:, 0], -truth[:, 5]
    return scenes.Scene(scene.picture[:, ::-1], scene.tilt, scene.mask[:, ::-1], truth)


def targets(scene):
    """The maps that the network should give, and how much each cell of each counts."""
    want, weight = np.zeros((2, MAPS, CELLS, CELLS), np.float32)
    middles = np.arange(CELLS) * STRIDE + (STRIDE - 1) / 2
    weight[0], weight[11] = 1, 0.06
    want[11] = cv2.resize(scene.mask.copy(), (CELLS, CELLS), interpolation=cv2.INTER_AREA)
    each = (5 / max(len(scene.truth), 1)) ** 0.4  # a crowd must not outweigh a lone hero
    nearest = np.zeros((CELLS, CELLS))
    for x, y, wide, long, height, turn, cornered, shown, behind, _ in scene.truth.tolist():
        dx, dy = np.meshgrid(x - middles, y - middles)
        bell = np.exp(-(dx**2 + dy**2) / 2 / np.clip(0.13 * wide, 3, 6) ** 2)
        if shown < 0.08:
            continue
        if wide < 15 or shown < 0.2 or not (3 < x < scenes.SIDE - 4 and 8 < y < scenes.SIDE - 4):
            weight[0][(bell > 0.03) & (want[0] < 0.1)] = 0
            continue
        bell /= bell.max()
        own = (bell > 0.25) & (bell > nearest)
        nearest[own], want[0] = bell[own], np.maximum(want[0], bell)
        sizes = np.log([wide / 28, long / wide, height / 40]) * 3
        turns = np.cos(2 * turn), np.sin(2 * turn), np.cos(4 * turn), np.sin(4 * turn)
        want[1, own], want[2, own] = dx[own] / STRIDE, dy[own] / STRIDE
        want[3:11, own] = np.array([*sizes, *turns, behind])[:, None]
        oblong = long > wide
        shares = [4, 4, 2, 2 + 4 * oblong, 1.5, *[4 * oblong] * 2, *[1.5 * cornered] * 2, 1.5]
        weight[1:11, own] = np.outer(shares, bell[own] / bell[own].sum()) * each
    return want, weight


def look_loss(looks, batch):
    """Copies of one sculpt should look alike, and unlike all the others."""
    spots = [
        (number, x, y, number // 2 * 10 + kind)
        for number, scene in enumerate(batch)
        for x, y, wide, _, _, _, _, shown, _, kind in scene.truth.tolist()
        if shown > 0.4 and wide >= 15 and 8 < x < scenes.SIDE - 8 and 20 < y < scenes.SIDE - 6
    ]
    numbers, x, y, kinds = torch.tensor(spots).T
    grid = torch.stack([x, y], 1).add(0.5).div(scenes.SIDE / 2).sub(1)
    found = functional.grid_sample(looks, grid.expand(len(batch), 1, -1, 2), align_corners=False)
    vectors = functional.normalize(found[numbers.long(), :, 0, torch.arange(len(spots))], dim=1)
    alike, same = vectors @ vectors.T / 0.1, kinds[:, None] == kinds
    # Copies in the same scene are too easy, and too many.
    crowd = (same & (numbers[:, None] == numbers)).sum(1).float()
    others = torch.logsumexp((alike - crowd.log()).masked_fill(same, -99), 1, keepdim=True)
    pairs = same * torch.where(numbers[:, None] == numbers, 0.3, 1.0) / crowd / crowd[:, None]
    pairs.fill_diagonal_(0)
    return (functional.softplus(others - alike) * pairs).sum() / pairs.sum().clamp(min=1)


def losses(net, batch):
    pictures = np.stack([scene.picture for scene in batch]).astype(np.float32)
    tilts = np.array([2 * np.sin(scene.tilt) - 1 for scene in batch], np.float32)
    planes = np.broadcast_to(tilts[:, None, None, None], (*pictures.shape[:3], 1))
    maps, looks = net(
        torch.from_numpy(np.concatenate([pictures / 58 - 2, planes], 3)).movedim(3, 1)
    )
    want, weight = (
        torch.from_numpy(np.stack(part)) for part in zip(*map(targets, batch), strict=True)
    )
    yes_or_no = functional.binary_cross_entropy_with_logits(
        maps, want.clamp(0, 1), reduction="none"
    )
    amounts = functional.smooth_l1_loss(maps, want, reduction="none", beta=0.1)
    each = torch.cat([yes_or_no[:, :1], amounts[:, 1:10], yes_or_no[:, 10:]], 1) * weight
    return torch.cat([each.sum((0, 2, 3)) / (4 * len(batch)), 4 * look_loss(looks, batch)[None]])


def export(net, path, planes, outputs):
    """OpenCV 4 cannot read sizes that are left open, but it runs a network at any size."""
    torch.onnx.export(
        copy.deepcopy(net).eval().to(memory_format=torch.contiguous_format),
        (torch.zeros(1, planes, 128, 128),),
        path.with_suffix(".part"),
        input_names=["tile"],
        output_names=outputs,
        opset_version=13,
        dynamo=False,
    )
    path.with_suffix(".part").replace(path)


def train(work, steps):
    net, first = pretrained(), 0
    optimiser = torch.optim.AdamW(
        net.parameters(), RATE, (0.9, 0.98), weight_decay=0.02, fused=True
    )
    average = copy.deepcopy(net)
    if (work / "progress.pt").exists():
        first, *states = torch.load(work / "progress.pt")
        for part, state in zip((net, average, optimiser), states, strict=True):
            part.load_state_dict(state)
    kept, sums, started = [scenes.pair() for _ in range(100)], 0, time.monotonic()
    for step in range(first + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = RATE * min(
            step / 60, 1, (steps - step + 30) / steps / 0.8
        )
        fresh = [scenes.pair() for _ in range(FRESH_PAIRS)]
        again = [list(map(mirrored, pair)) for pair in random.sample(kept, PAIRS - FRESH_PAIRS)]
        kept = kept[-KEPT_PAIRS:] + fresh
        each = losses(net, [scene for pair in fresh + again for scene in pair])
        optimiser.zero_grad()
        each.sum().backward()
        nn.utils.clip_grad_norm_(net.parameters(), 20)
        optimiser.step()
        sums += each.detach()
        for mean, now in zip(average.state_dict().values(), net.state_dict().values(), strict=True):
            mean.copy_(mean + (now - mean) * max(10 / (step + 9), 0.005))
        if step % 100 == 0 or step == steps:
            figures = " ".join(f"{value / 100:.2f}" for value in sums.tolist())
            print(f"{step:6} {time.monotonic() - started:5.0f} s  {figures}", flush=True)
            states = [part.state_dict() for part in (net, average, optimiser)]
            torch.save([step, *states], work / "progress.pt")
            export(average, work / "finder.onnx", 4, ["maps", "looks"])
            sums = 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--steps", type=int, default=7500)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    train(arguments.work, arguments.steps)
