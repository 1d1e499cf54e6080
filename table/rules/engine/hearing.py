"""`Hearing` is another public name for `RuleContext`, so that games which import it still run."""

from table.rules.engine.context import RuleContext as Hearing

__all__ = ["Hearing"]
