import math

import pytest
import shapely

from table.rules.terrain.routes import Mover
from tests.rules.terrain.layouts import filled, lay, model, piece
from tests.rules.terrain.routes.brute_force import BruteForce, obstacle_course

START, GOAL = (100, 300), (500, 300)


def mover(*pieces, others=(), at=START, **keys):
    walker = model("walker", at, **keys)
    return Mover(lay(*pieces), (walker, *others), walker)


def doorway(width):
    return [
        piece("lower", "wall", (300, 150 - width / 2), (10, 300)),
        piece("upper", "wall", (300, 450 + width / 2), (10, 300)),
    ]


def names(features):
    return [feature.id for feature in features]


def test_the_way_round_an_enemy_is_two_tangents_and_an_arc():
    route = mover(others=[model("giant", (300, 300), "blue", base=175)]).best_route(GOAL)
    assert route.length == pytest.approx(
        2 * math.sqrt(200**2 - 100**2) + 100 * math.pi / 3, abs=0.1
    )


@pytest.mark.parametrize(
    ("base", "angle", "fits"),
    [(25, 0, True), (25.1, 0, False), ((50, 25), 0, True), ((50, 25), 90, False)],
)
def test_a_base_fits_a_doorway_of_its_own_width_and_does_not_turn(base, angle, fits):
    route = mover(*doorway(25), base=base, angle=angle).best_route((500, 100))
    assert (route is not None) == fits


def test_slack_opens_a_doorway_but_shortens_no_other_route():
    assert mover(*doorway(22)).best_route(GOAL, slack=2).length == 400
    walker = mover(piece("wall", "wall", (300, 300), (10, 200)))
    assert walker.best_route(GOAL, slack=2).length == walker.best_route(GOAL).length


def test_slack_lets_a_base_end_a_little_way_into_a_wall():
    walker = mover(piece("wall", "wall", (516, 300), (10, 200)))
    assert walker.best_route(GOAL) is None
    assert walker.best_route(GOAL, slack=2).length == 400


def test_a_base_that_starts_in_a_thin_wall_may_leave_but_not_go_through():
    walker = mover(piece("wall", "wall", (111, 300), (1, 600)))
    assert walker.best_route((50, 300)).length == 50
    assert walker.best_route(GOAL) is None


def test_too_far_gives_the_cheapest_route_even_if_it_is_not_the_shortest():
    route = mover(piece("bog", "marsh", (300, 300), (20, 20))).best_route(GOAL, 100)
    assert route.zones == ()
    assert 400 < route.cost < 425


def test_a_hit_is_taken_only_when_the_move_is_too_short_to_go_round():
    walker = mover(piece("flow", "lava", (300, 300), (40, 300)))
    assert [walker.best_route(GOAL, budget).hits for budget in (None, 560, 430)] == [0, 0, 1]


def test_a_charge_gives_way_to_avoiding_a_hit():
    walker = mover(
        piece("flow", "lava", (300, 200), (40, 400)), piece("wood", "forest", (300, 500), (40, 200))
    )
    route = walker.best_route(GOAL, charge=True)
    assert (route.hits, route.keeps_charge, names(route.zones)) == (0, False, ["wood"])


def test_a_barricade_is_gone_round_only_for_a_charge():
    walker = mover(piece("fence", "barricade", (300, 300), (10, 100)))
    assert names(walker.best_route(GOAL).barricades) == ["fence"]
    assert walker.best_route(GOAL, charge=True).keeps_charge


@pytest.mark.parametrize("y", [160, 440])
def test_of_two_equal_ways_the_one_with_no_barricade_wins(y):
    walker = mover(
        piece("house", "building", (300, 300), (100, 200)),
        piece("fence", "barricade", (300, y), (10, 80)),
    )
    assert walker.best_route(GOAL).barricades == ()


def test_touch_hurts_on_the_way_in_only():
    walker = mover(piece("flow", "lava", (300, 214), (500, 144)))
    assert walker.follow([GOAL]).hits == 0
    assert walker.follow([(100, 350), GOAL]).hits == 1


def test_on_a_roof_it_keeps_to_the_roof_and_meets_only_what_is_up_there():
    corners = [(50, 50), (550, 50), (550, 350), (450, 350), (450, 150), (150, 150), (150, 350)]
    walker = mover(
        piece("roof", "overhang", (0, 0), outline=[*corners, (50, 350)]),
        piece("flow", "lava", (300, 100), (50, 200)),
        piece("fence", "barricade", (200, 100), (10, 200)),
        others=[model("below", (300, 100), "blue", base=120, under=True)],
    )
    route = walker.best_route(GOAL)
    assert min(y for _, y in route.points) == pytest.approx(137.5, abs=0.1)
    assert (route.hits, route.barricades, route.under) == (0, (), False)
    assert walker.follow([GOAL]).barred_by == ("roof",)
    assert walker.best_route((300, 300)) is None


def test_it_goes_beneath_an_overhang_bigger_than_itself_and_an_enemy_on_top():
    walk, guard = piece("walk", "overhang", (500, 300), (100, 600)), model("guard", GOAL, "blue")
    assert mover(walk, others=[guard]).best_route(GOAL).under
    assert mover(walk, size=3).best_route(GOAL) is None


def test_a_stated_path_says_what_is_in_its_way():
    walker = mover(*doorway(10), others=[model("guard", (400, 300), "blue")])
    assert walker.follow([GOAL]).barred_by == ("lower", "upper", "guard")
    assert walker.follow([(5, 300), START]).off_board


def test_reach_in_the_open_is_a_disc_less_the_friends_in_it():
    area = filled(mover(at=(300, 300), others=[model("friend", (350, 300))]).reach(150))
    assert area.area == pytest.approx(math.pi * (150**2 - 25**2), rel=0.005)


def test_with_no_move_left_nothing_is_in_reach():
    assert mover().reach(0) == ()
    assert mover().best_route(START, 0).length == 0


@pytest.mark.parametrize("seed", range(16))
def test_routes_and_reach_agree_with_brute_force(seed):
    ground, models, goals = obstacle_course(seed)
    slow, walker = BruteForce(ground, models, goals), Mover(ground, models, models[0])
    for budget in (None, 200, 330):
        area, limit = filled(walker.reach(budget)), budget or 1e9
        for index, goal in enumerate(goals):
            cheapest = slow.cheapest(index)
            if abs(cheapest - limit) > 1:
                assert area.contains(shapely.Point(goal)) == (cheapest < limit)
            for charge in (False, True):
                route = walker.best_route(goal, budget, charge=charge)
                if best := slow.best(index, limit, charge):
                    found = route.hits, charge and not route.keeps_charge, route.length
                    assert found == (*best[:2], pytest.approx(best[2], abs=0.2))
                    assert walker.follow(route.points[1:]) == route
                else:
                    assert (route.cost if route else math.inf) == pytest.approx(cheapest, abs=0.2)
