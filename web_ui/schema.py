"""Prints the JSON schema of what the pages are sent. `npm run types` makes their types from it."""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from table.game.storage.log import LoggedRuling
from table.game.views.preview import Preview
from table.game.views.view import GameView
from table.setup.guide import views as guide
from table.setup.guide.steps import anchors, models, terrain
from web_ui.current import VisitorView
from web_ui.routes.camera import CameraInvitation, CameraStatus
from web_ui.routes.campaign import CampaignList, CampaignPage
from web_ui.routes.guide_imports import RosterCount
from web_ui.routes.known_dice import ShownFace
from web_ui.routes.projector import Alignment

SENT: tuple[type[BaseModel], ...] = (
    GameView,
    VisitorView,
    LoggedRuling,
    Preview,
    Alignment,
    CameraStatus,
    CameraInvitation,
    ShownFace,
    CampaignList,
    CampaignPage,
    RosterCount,
    guide.HomeView,
    guide.DraftOverview,
    guide.BoardStepView,
    guide.MarkersStepView,
    anchors.AnchorsStepView,
    terrain.TerrainStepView,
    models.ModelsStepView,
    guide.DevicesStepView,
)


class _SchemaAsSent(GenerateJsonSchema):
    """Describes what is sent, in the older form of JSON schema that the type generator reads."""

    def field_is_required(self, field: object, total: bool) -> bool:
        return True

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        described = super().tuple_schema(schema)
        if "prefixItems" in described:
            described["items"] = described.pop("prefixItems")
        else:
            # The pages build outlines point by point, so a shortest length is no part of the type.
            described.pop("minItems", None)
        return described

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])


def schema() -> dict[str, Any]:
    _, whole = models_json_schema(
        [(model, "serialization") for model in SENT], schema_generator=_SchemaAsSent
    )
    # A ruling alone leaves out the keys that it has no use for.
    always = [name for name, field in LoggedRuling.model_fields.items() if field.is_required()]
    whole["$defs"][LoggedRuling.__name__]["required"] = always
    return whole


if __name__ == "__main__":
    print(json.dumps(schema()))
