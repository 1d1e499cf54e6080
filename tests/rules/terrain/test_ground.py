import pytest
from hypothesis import given
from hypothesis import strategies as st

from table.board.pieces import Opening, Pathway
from table.rules.terrain.bases import PlacedBase
from table.rules.terrain.ground import Ground, GroundCache
from tests.rules.terrain.layouts import (
    RULES,
    fine_base,
    in_cell,
    lay,
    model,
    piece,
    standing,
    table,
)

HILL = piece("hill", "hill", (300, 300), (300, 300), height=25)
TOWER = piece("tower", "building", (300, 300), (100, 100))


def ids(features):
    return sorted(feature.id for feature in features)


@pytest.mark.parametrize(
    ("height", "size"), [(10, 1), (49.7, 1), (49.8, 2), (75, 2), (76, 3), (152, 6), (400, 6)]
)
def test_size_is_whole_inches_with_a_millimetre_to_spare(height, size):
    assert lay({**TOWER, "height": height}).by_id["tower"].size == size


def test_a_zone_adds_its_own_traits_and_elevation_to_the_stock_ones():
    zone = lay(piece("z", "forest", (99, 99), (50, 50), traits=["water"], elevation=2)).by_id["z"]
    assert (zone.traits, zone.top) == ({"hindering", "obscuring", "water"}, 2)


def test_pieces_stack_whatever_their_order_in_the_file():
    parapet = piece("parapet", "barricade", (300, 345), (100, 10), height=20)
    ground = lay(parapet, TOWER, HILL)
    assert [(one.top, one.surface) for one in ground.features] == [(5, 121), (4, 101), (1, 25)]
    footing = ground.footing(model("a", (300, 300)))
    assert (footing.vantage_point.id, footing.elevation, footing.surface) == ("tower", 4, 101)
    assert (ids(footing.stands_on), footing.zones) == (["hill", "tower"], ())


def test_a_piece_that_overhangs_a_hill_does_not_stand_on_it():
    assert lay(HILL, {**TOWER, "at": (401, 300)}).by_id["tower"].top == 3


@given(st.floats(0, 360))
def test_a_building_stands_on_a_hill_of_its_own_outline(angle):
    hill = {**HILL, "outline": TOWER["outline"], "angle": angle}
    assert [one.top for one in lay({**TOWER, "angle": angle + 90}, hill).features] == [4, 1]


def test_pathways_and_openings_turn_with_their_piece():
    ladder = {"id": "ladder", "ends": [(-70, 0), (-45, 0)]}
    window = {"at": (10, 0), "width": 20}
    tower = lay({**TOWER, "angle": 90, "pathways": [ladder], "openings": [window]}).features[0]
    assert tower.pathways == (Pathway(id="ladder", ends=((300, 230), (300, 255))),)
    assert tower.openings == (Opening(at=(300, 310), width=20),)


def test_beneath_an_overhang_a_model_stands_on_what_is_below_it():
    ground = lay(TOWER, piece("awning", "overhang", (300, 300), (60, 60)))
    assert ground.footing(model("a", (300, 300))).elevation == 6
    below = ground.footing(model("a", (300, 300), under=True))
    assert (below.elevation, ids(below.beneath)) == (3, ["awning"])


@pytest.mark.parametrize("base", [25, (25, 50)])
@pytest.mark.parametrize(("x", "elevation"), [(137.5, 0), (137.6, 1)])
def test_any_part_of_a_base_puts_it_in_a_zone(base, x, elevation):
    footing = lay(HILL).footing(model("a", (x, 300), base=base))
    assert (footing.elevation, footing.surface) == (elevation, 0)


def test_on_a_grid_the_centres_of_the_cells_count():
    ground = lay(piece("roof", "building", (220, 220), (60, 40)), cell=40)
    roof = ground.by_id["roof"]
    wagon, beside = in_cell(ground, "wagon", (4, 5), (2, 1)), in_cell(ground, "a", (4, 4))
    assert ground.footing(wagon).vantage_point is roof
    assert not ground.fits_on(wagon, roof)
    assert ground.footing(in_cell(ground, "a", (4, 5))).elevation == 0
    assert ground.touches(beside, roof.shape)
    assert ground.touches(beside, in_cell(ground, "b", (3, 3)))


def test_a_piece_that_is_destroyed_or_not_found_is_not_there():
    table_file = table(HILL, TOWER)
    hill, tower = standing(table_file)
    pieces = hill.model_copy(update={"at": None}), tower.model_copy(update={"destroyed": True})
    assert Ground(table_file, RULES, pieces).features == ()


def test_the_same_terrain_is_laid_out_once():
    table_file = table(HILL, TOWER)
    layouts = GroundCache(table_file, RULES)
    ground = layouts.ground(standing(table_file))
    assert layouts.ground(standing(table_file)[:1]) is not ground
    assert layouts.ground(standing(table_file)) is ground


bases = st.builds(
    lambda at, base, angle: model("a", at, base=base, angle=angle),
    st.tuples(st.floats(0, 150), st.floats(0, 150)),
    st.floats(5, 80) | st.tuples(st.floats(5, 80), st.floats(5, 80)),
    st.floats(0, 360),
)


@given(bases, bases)
def test_gaps_agree_with_fine_polygons(one, other):
    expected = fine_base(one).distance(fine_base(other))
    assert PlacedBase.of(one).gap(PlacedBase.of(other)) == pytest.approx(expected, abs=0.02)
    if expected > 0.02 or fine_base(one).intersection(fine_base(other)).area > 0.1:
        assert PlacedBase.of(one).overlaps(PlacedBase.of(other)) == (expected == 0)
