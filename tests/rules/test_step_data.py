import pytest

from table.rules.offers import Offer
from table.rules.step_data import StepData


def test_a_step_is_stored_with_its_keys_as_they_were_sent():
    offer = Offer(label="Go", step={"to": [1, "2in"], "do": "move", "model": "a"})
    assert (offer.step.do, offer.step.model) == ("move", "a")
    saved = offer.model_dump_json(include={"label", "step"})
    assert saved == '{"label":"Go","step":{"to":[1,"2in"],"do":"move","model":"a"}}'
    assert Offer.model_validate_json(saved) == offer


def test_a_step_is_filled_in_by_copying_it():
    step = StepData(do="attack")
    assert step | {"target": "e"} == {"do": "attack", "target": "e"}
    assert step == {"do": "attack"}
    with pytest.raises(TypeError):
        step["target"] = "e"
