"""Climbs, falls, pathways and breaches."""

import pytest

from table.board.errors import BadInput
from table.rules.outcomes import ChoiceRequest
from tests.rules.tables import block, blue, cells, free, gridded, red

SHED = block("shed", "building", 300, 300, 100, 100)
LADDER = {"pathways": [{"id": "ladder", "ends": [[-70, 0], [-55, 0]]}]}


def test_a_climb_goes_on_or_off_the_piece_that_it_names():
    table = free(SHED, red("a", 236, 300))
    assert table.refusal("climb", "a", terrain="shed", to=[236, 350]) == "no-room"
    table.ok("climb", "a", terrain="shed", to=[270, 300])
    assert table.refusal("climb", "a", terrain="shed", to=[300, 300]) == "no-room"
    assert table.refusal("climb", "a", terrain="shed", to=[240, 300]) == "no-room"


def test_climbing_off_a_shed_is_no_way_up_the_tower_beside_it():
    table = free(SHED, block("tower", "building", 400, 300, 100, 100, 130), red("a", 330, 300))
    assert table.refusal("climb", "a", terrain="shed", to=[380, 300]) == "too-high"


def test_a_climb_down_may_end_beneath_an_overhang_but_not_off_the_board():
    shed = block("shed", "building", 50, 300, 100, 100)
    table = free(shed, block("walk", "overhang", 150, 300, 100, 100, 102), red("a", 60, 300))
    assert table.refusal("climb", "a", terrain="shed", to=[-14, 300]) == "off-board"
    assert table.ok("climb", "a", terrain="shed", to=[130, 300]) == {"elevation": 0}


def test_a_wall_has_no_top():
    table = free(block("wall", "wall", 300, 300, 100, 100), red("a", 236, 300))
    assert table.refusal("climb", "a", terrain="wall", to=[300, 300]) == "not-touching"


def test_on_a_grid_a_climb_is_measured_from_base_to_base_and_fits_by_cells():
    roof = cells("roof", "building", 2, 0, 5, 1)
    table = gridded(roof, red("a", 1, 1), red("wide", 7, 0, cells=[1, 2]))
    assert table.refusal("climb", "a", terrain="roof", cell=[4, 0]) == "too-far"
    table.ok("climb", "a", terrain="roof", cell=[3, 0])
    assert table.refusal("climb", "wide", terrain="roof", cell=[6, 0]) == "no-room"


def test_a_fall_finds_its_own_landing():
    table = free(SHED, red("a", 330, 300, health=5))
    ruling = table.do("fall", "a")
    assert ruling.text == "A falls from elevation 2 to 0. A takes 2 and has 3 left."
    assert ruling.drawing.fallen == ("a",)
    assert table.look("a")["at"] == pytest.approx([362.5, 300], abs=0.1)
    assert table.refusal("fall", "a") == "not-above"


def tower(id="tower", y=300, **keys):
    return block(id, "building", 300, y, 120, 120, 102, **LADDER, **keys)


def test_a_pathway_puts_a_model_as_near_its_end_as_it_fits():
    table = free(tower(), red("a", 216, 300))
    table.ok("pathway", "a", pathway="ladder", end=1)
    assert table.look("a")["at"] == pytest.approx([252.5, 300], abs=0.1)
    table.ok("pathway", "a", pathway="ladder")
    assert table.look("a")["at"] == pytest.approx([227.5, 300], abs=0.1)


def test_an_end_is_touched_only_from_its_own_level():
    table = free(tower(), red("a", 241, 300), blue("e", 600, 600))
    assert table.refusal("pathway", "a", pathway="ladder", end=1) == "not-touching"
    table.ok("place", "a", to=[216, 300])
    table.ok("place", "e", to=[245, 300], under=True)
    table.ok("pathway", "a", pathway="ladder", end=1)


def test_a_pathway_turns_with_its_piece():
    table = free(tower(angle=90), red("a", 300, 216))
    assert table.ok("pathway", "a", pathway="ladder", end=1) == {"elevation": 4}


def test_two_towers_may_each_have_a_ladder():
    table = free(tower(), tower("other", y=600), red("a", 216, 600))
    table.ok("pathway", "a", pathway="ladder", end=1)
    assert table.look("a")["at"][1] == pytest.approx(600, abs=0.1)


def test_the_foot_of_a_ladder_may_be_on_a_lower_roof():
    table = free(block("keep", "building", 300, 300, 300, 300), tower(), red("a", 256, 300))
    assert table.ok("pathway", "a", pathway="ladder", end=0) == {"elevation": 2}


def tunnel(*models):
    mouths = [{"id": "tunnel", "ends": [[-60, 0], [60, 0], [0, 60]]}]
    return free(block("mound", "building", 300, 300, 80, 80, pathways=mouths), *models)


def test_a_tunnel_with_several_mouths_asks_which():
    table = tunnel(red("a", 240, 300))
    step = {"do": "pathway", "model": "a", "pathway": "tunnel"}
    asked = table.game.rule(table.state, step, asking=True)
    assert isinstance(asked, ChoiceRequest)
    assert [option.value for option in asked.options] == [1, 2]
    with pytest.raises(BadInput, match="ends 0 to 2"):
        table.do("pathway", "a", pathway="tunnel", end=3)


def test_a_breach_names_only_enemies_near_the_barred_end():
    table = tunnel(red("a", 240, 300), blue("e", 360, 300), red("b", 390, 300), blue("f", 280, 430))
    assert table.ok("breach", "a", pathway="tunnel") == {"targets": ["e"]}
    assert {"breach", "pathway"} <= table.may("a")


def test_on_a_grid_a_pathway_leads_to_the_cell_of_its_end():
    ladder = [{"id": "ladder", "ends": [[-60, -20], [-20, -20]]}]
    table = gridded(
        cells("tower", "building", 4, 4, 2, 2, height=102, pathways=ladder),
        red("a", 3, 5),
        red("b", 4, 4),
    )
    assert table.refusal("pathway", "a", pathway="ladder", end=1) == "not-touching"
    table.ok("move", "a", cell=[3, 4])
    assert table.refusal("pathway", "a", pathway="ladder", end=1) == "no-room"
    assert "pathway" not in table.may("a")
    table.ok("move", "b", cell=[5, 5])
    table.ok("pathway", "a", pathway="ladder", end=1)
    assert table.look("a")["cell"] == [4, 4]


def test_only_a_barricade_that_stands_is_dismantled():
    table = free(SHED, block("fence", "barricade", 218, 300, 8, 100), red("a", 236, 300))
    assert table.refusal("dismantle", "a", terrain="shed") == "not-touching"
    table.ok("dismantle", "a", terrain="fence")
    assert table.refusal("dismantle", "a", terrain="fence") == "not-touching"
    table.ok("place-terrain", terrain="fence", to=[218, 300])
    assert "dismantle" in table.may("a")
