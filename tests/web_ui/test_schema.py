"""Schemathesis sends what the API's own schema allows, and what it does not."""

import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


def test_no_request_to_the_schemas_routes_is_a_server_error(host):
    table = host()
    schema = schemathesis.openapi.from_url(f"{table.url}/openapi.json")
    operations = [result.ok() for result in schema.get_all_operations()]
    assert {"/api/state", "/api/log", "/api/actions"} <= {each.path for each in operations}
    cases = [
        each.as_strategy(generation_mode=mode) for each in operations for mode in GenerationMode
    ]

    @settings(max_examples=120)
    @given(st.one_of(cases))
    def send(case):
        case.call_and_validate(checks=[not_a_server_error])

    send()


def test_no_value_in_an_offers_blanks_is_a_server_error(host):
    """The schema cannot know a game's steps, so these start from the game's own offers."""
    table = host()

    @settings(max_examples=100)
    @given(st.sampled_from(table.harness.view.offers), st.data())
    def send(offer, data):
        step = dict(offer.step) | {blank.key: data.draw(JSON) for blank in offer.blanks}
        assert table.http.post("/api/aim", json={"step": step}).status_code in (200, 400)
        assert table.http.post("/api/actions", json=step).status_code in (200, 400)

    send()
