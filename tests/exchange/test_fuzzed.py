"""However a file is damaged, it makes a sound table or gets a clear refusal."""

import copy
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from table.board.errors import BadInput
from table.board.reading import Document
from table.exchange.importing import (
    MapOptions,
    RosterOptions,
    import_map,
    import_roster,
    read_export,
)
from table.exchange.rosters.roster import Roster
from tests.exchange.exports import LISTS, MUSKETEERS, TWO_ROOMS, WATCH, as_json, as_xml, zipped
from tests.rules.tables import Table

FORGED = json.loads((LISTS / "army-forge-list.json").read_text())
FILES = as_xml(WATCH), zipped({"a.ros": as_xml(WATCH)}), as_json(TWO_ROOMS)
ODD = st.sampled_from(
    [
        None,
        True,
        0,
        -1,
        1e-9,
        0.5,
        3,
        1e308,
        10**400,
        "",
        "nan",
        "unit",
        "model",
        "\0",
        "9" * 9,
        [],
        {},
    ]
)
VALUES = st.recursive(
    ODD | st.text(max_size=4), lambda inner: st.lists(inner, max_size=2), max_leaves=3
)


def survives(data):
    try:
        export = read_export(data, "file")
        is_roster = isinstance(export, Roster)
        made = (
            import_roster(export, RosterOptions())
            if is_roster
            else import_map(export, MapOptions())
        )
    except BadInput as error:
        assert str(error).startswith("file")
    else:
        Table(Document("table", {"rules": "open", "board": {"size": [900, 900]}} | made.data))


def slots(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


@settings(max_examples=200)
@given(
    st.sampled_from([WATCH, MUSKETEERS, TWO_ROOMS, FORGED]),
    st.lists(st.tuples(st.integers(0, 999), VALUES), max_size=4),
)
def test_any_value_anywhere(tree, changes):
    tree = copy.deepcopy(tree)
    places = list(slots(tree))
    for index, value in changes:
        node, key = places[index % len(places)]
        node[key] = value
    survives(as_json(tree))


@settings(max_examples=200)
@given(
    st.sampled_from(FILES),
    st.lists(st.tuples(st.integers(-99, 9999), st.integers(0, 255)), max_size=3),
)
def test_any_byte_anywhere(file, changes):
    data = bytearray(file)
    for index, byte in changes:
        data[index % len(data)] = byte
    survives(bytes(data))
