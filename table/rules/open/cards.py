"""What a model's card shows on the open table: its move, its counters and its weapons."""

from table.rules.engine.words import capital, spoken
from table.rules.offers import Card, Meter
from table.rules.open.keys import Weapon
from table.rules.open.scene import OpenScene
from table.rules.state import Model


def filled_in(card: Card, scene: OpenScene, model: Model) -> Card:
    sheet, declared = scene.sheet(model), scene.declared(model)
    most = sheet.spent.most if declared else sheet.stats.get("move")
    moved = Meter(
        name="moved", value=round(sheet.moved, 1), most=most, length=not scene.grid, renews=True
    )
    counters = (Meter(name=name, value=n, counter=True) for name, n in sheet.counters.items())
    weapons = scene.table.entries[model.id].weapons
    notes = [f"{capital(spoken(declared.id))} declared"] if declared else []
    notes += [_describe(scene, one, used=one.key in sheet.spent.used) for one in weapons]
    own = sheet.stats.keys() | scene.dice_stats(model).keys()
    return card.updated(
        meters=(*card.meters, *[moved] * bool(sheet.moved or declared), *counters),
        notes=(*card.notes, *notes),
        lacks=tuple(name for name in scene.stats(model) if name not in own),
    )


def _describe(scene: OpenScene, weapon: Weapon, *, used: bool) -> str:
    """As "Rifle: range 24in, attacks 1, steady"."""
    stats = [
        spoken(name) if value is True else f"{spoken(name)} {_written(value)}"
        for name, value in (weapon.model_extra or {}).items()
        if value is not False
    ]
    if template := weapon.template:
        size = template.radius or template.length
        far = f"{size:g} cells" if scene.grid else scene.length(size)
        stats.append(f"{template.shape} of {'radius ' * bool(template.radius)}{far}")
    title = capital(weapon.title) + " (used)" * used
    return f"{title}: {', '.join(stats)}" if stats else title


def _written(value: object) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else str(value)
