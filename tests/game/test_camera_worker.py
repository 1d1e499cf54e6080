"""Faults in the camera's thread stay there."""

import numpy as np

from table.devices.hardware import Hardware
from table.game.camera.worker import CameraWorker
from table.game.live_table import LiveTable
from table.vision.sources import Frame
from tests.game.as_json import act_json
from tests.game.harness import SKIRMISH, BlindCamera
from tests.serving import wait_for


class FaultyCamera(BlindCamera):
    broken = True

    def read(self):
        super().read()
        if self.broken:
            raise RuntimeError("the driver fell over")
        return Frame(np.full((72, 72, 3), 128, np.uint8), 0.0)


def test_a_fault_in_the_camera_is_logged_shown_and_outlived(sit, caplog):
    table, camera = sit(SKIRMISH, camera=False), FaultyCamera()
    layout, folder = table.live.table, table.table.parent
    worker = CameraWorker(layout, folder, camera)
    with LiveTable(table.journal, folder, Hardware(layout), worker) as live:
        wait_for(lambda: "the driver fell over" in live.view().camera.text)
        assert "RuntimeError" in caplog.text
        assert act_json(live, {"do": "move", "model": "mage", "cell": [3, 3]})["ok"]
        camera.broken = False
        wait_for(lambda: live.view().camera.state != "trouble")
        assert live.camera_worker.jpeg().startswith(b"\xff\xd8")
