"""The protocols' byte vectors, as test cases."""

import json
from pathlib import Path

import pytest

VECTORS = json.loads(Path(__file__).with_name("vectors.json").read_text("utf-8"))


def each(protocol, *kinds):
    chosen = [vector for vector in VECTORS[protocol] if vector["kind"] in kinds]
    assert chosen
    return pytest.mark.parametrize("vector", chosen, ids=lambda vector: vector["id"])


def message(name):
    (vector,) = (vector for vector in VECTORS[name.split("-")[0]] if vector["id"] == name)
    return bytes.fromhex(vector["hex"])
