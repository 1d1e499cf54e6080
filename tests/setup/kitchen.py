"""A virtual kitchen table, with its anchors laid roughly. The guide is never told this file."""

import threading
import tomllib

import numpy as np

from table.board.table_file import TableFile
from table.virtual.tabletop import Tabletop

TABLE = TableFile.model_validate(
    tomllib.loads("""
board = { size = [762, 558.8] }
camera = { height = 1100 }
tray = { at = [860, 280], size = [120, 170] }
anchor = [
  { marker = 0, size = 50, at = [-52, 47], angle = 7 },
  { marker = 1, size = 50, at = [820, 38], angle = 95 },
  { marker = 2, size = 50, at = [815, 512], angle = -12 },
  { marker = 3, size = 50, at = [-58, 500], angle = 170 },
]
model = [
  { id = "captain", side = "red", base = 32, at = [380, 60] },
  { id = "archer", side = "red", at = [250, 80] },
  { id = "spearman", side = "red", at = [500, 90] },
  { id = "mage", side = "red", at = [130, 60] },
  { id = "necromancer", side = "blue", base = 32, at = [390, 500] },
  { id = "skeleton", side = "blue", at = [260, 480] },
  { id = "knight", side = "blue", at = [520, 470] },
  { id = "scout", side = "blue", at = [640, 490] },
]

[[terrain]]
id = "Watchtower"
kind = "building"
outline = [[-75, -50], [75, -50], [75, 50], [-75, 50]]
height = 76
at = [520, 290]
angle = 15
marker = { id = 10, size = 30, at = [40, 15] }

[[terrain]]
id = "Wall"
kind = "wall"
outline = [[-76, -6], [76, -6], [76, 6], [-76, 6]]
height = 50
at = [260, 190]
angle = -10

[[terrain]]
id = "Wood"
kind = "forest"
outline = [[-70, -30], [-20, -58], [50, -45], [72, 10], [30, 55], [-45, 45]]
at = [150, 370]
""")
)
MODELS = {model.id: model for model in TABLE.model}
TOWER, WALL, WOOD = TABLE.terrain


class Kitchen:
    def __init__(self, size=(1280, 720), table=TABLE):
        self.top = Tabletop(table, size)
        self.lens = self.top._view.eye
        self._lock = threading.Lock()

    def pixels(self, points):
        return self.top._view.project([(*point, 0) for point in points])

    @property
    def corners(self):
        return self.pixels(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * TABLE.board.size)

    def draw(self):
        with self._lock:
            return self.top.draw()

    def lay(self, *pieces):
        with self._lock:
            for piece in pieces:
                self.top.put_terrain(piece.id, piece.at, piece.angle)

    def put(self, name, at=None):
        with self._lock:
            self.top.put(MODELS[name], at or MODELS[name].at)

    def clear(self):
        with self._lock:
            for name in MODELS:
                self.top.take(name)
