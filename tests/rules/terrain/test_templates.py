import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st

from table.rules.terrain.templates import circle, cone, line, square
from tests.rules.terrain.layouts import fine_base, model


@pytest.mark.parametrize(
    "template",
    [circle((0, 0), 50), square((0, 0), 100), line((-9, 0), (50, 0), 4), cone((0, 0), (50, 0), 30)],
)
@pytest.mark.parametrize("base", [25, (25, 60)])
def test_the_very_edge_counts_and_nothing_beyond_it(template, base):
    assert template.covers(model("a", (62.5, 0), base=base))
    assert not template.covers(model("a", (62.51, 0), base=base))


def test_a_cone_wider_than_a_half_turn_leaves_a_wedge_behind():
    wide = cone((0, 0), (100, 0), 270)
    assert wide.covers(model("a", (-20, 70)))
    assert not wide.covers(model("a", (-70, 0)))


points = st.tuples(st.integers(0, 150), st.integers(0, 150))
sizes = st.integers(5, 100)
ends = st.tuples(points, points).filter(lambda pair: pair[0] != pair[1])
templates = st.one_of(
    st.builds(circle, points, sizes),
    st.builds(square, points, sizes, st.integers(0, 360)),
    st.builds(lambda pair, width: line(*pair, width), ends, sizes),
    st.builds(lambda pair, spread: cone(*pair, spread), ends, st.integers(1, 360)),
)


@given(templates, points, sizes | st.tuples(sizes, sizes), st.integers(0, 360))
def test_what_is_covered_is_what_is_drawn(template, at, base, angle):
    one = model("a", at, base=base, angle=angle)
    gap = shapely.Polygon(template.outline).distance(fine_base(one))
    assume(not 0 < gap < 0.2)
    assert template.covers(one) == (gap == 0)
