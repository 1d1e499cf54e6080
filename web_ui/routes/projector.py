"""The routes by which the projector's page lines itself up with the board."""

import cv2
from fastapi import APIRouter, Response

from calibration import projector
from calibration.camera import CalibrationError
from table.board.fields import Frozen
from table.board.shapes import Outline
from web_ui.dependencies import Current, Player

router = APIRouter(prefix="/api/projector")


class Alignment(Frozen):
    """The board's corners on the projector's screen, or advice if they cannot be found."""

    corners: Outline | None = None
    advice: str | None = None


@router.get("/pattern.png", response_class=Response)
def pattern(_: Player) -> Response:
    """The markers to throw."""
    return Response(cv2.imencode(".png", projector.pattern())[1].tobytes(), media_type="image/png")


@router.get("/corners")
def corners(current: Current, _: Player) -> Alignment:
    """While the markers are thrown: the board's corners, as fractions of the projector's screen."""
    camera_worker = current.live.camera_worker
    frame, camera = (camera_worker.frame, camera_worker.camera) if camera_worker else (None, None)
    if frame is None or camera is None:
        return Alignment(advice="The camera has not found the board yet. Wait, then try again.")
    try:
        found = projector.corners_on_screen(frame.image, camera, current.live.table.board.size)
    except CalibrationError as error:
        return Alignment(advice=str(error))
    return Alignment(corners=found.tolist())
