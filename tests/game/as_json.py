"""A live table's actions and rulings as JSON, just as the routes take and give them."""

from table.rules.step_data import StepData


def act_json(live, step, *given, **options):
    return live.act(StepData(step), *given, **options).as_json()


def log_json(live, *given, **options):
    return [ruling.as_json() for ruling in live.log(*given, **options)]
