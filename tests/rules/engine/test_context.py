import pytest

from table.rules.engine.context import RuleContext
from tests.rules.tables import red, skirmish


@pytest.fixture
def context():
    table = skirmish(red("a", 0, 0))
    return RuleContext(table.game.scene(table.state))


@pytest.mark.parametrize(
    ("change", "meant"),
    [
        (lambda context, model: context.put(model, alvie=False), "alive"),
        (lambda context, model: context.note(model, full_helth=3), "full_health"),
        (lambda context, model: context.update(gatherd=()), "gathered"),
        (lambda context, model: model.model_copy(update={"undr": True}), "under"),
    ],
)
def test_a_misspelt_field_in_a_state_update_fails_and_changes_nothing(context, change, meant):
    before = context.scene.state
    with pytest.raises(TypeError, match=f'did you mean "{meant}"'):
        change(context, context.scene.model("a"))
    assert context.scene.state is before
