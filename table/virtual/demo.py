"""A scripted game on the virtual table. A script is a table file with a scenario's steps."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib import resources
from pathlib import Path

from table.board.errors import BadInput
from table.board.fields import Json, fold, suggest
from table.board.reading import Document, parse_toml
from table.board.table_file import TableFile
from table.devices.hardware import Hardware
from table.game.camera.worker import CAMERA_NOTE, CameraWorker
from table.game.live_table import LiveTable
from table.game.storage.journal import Journal
from table.rules.games import game_from
from table.virtual.camera import SwitchedOff, VirtualCamera
from table.virtual.hub import VirtualHub
from table.virtual.players import Players
from table.virtual.tabletop import Tabletop

_CONNECTS_WITHIN = 30.0
_SECONDS_TO_READ = 2.5
_PROGRESS_NOTE = "demo"


def read_script(rules: str) -> Document:
    folder = resources.files("table.virtual") / "scripts"
    scripts = {script.name.removesuffix(".toml"): script for script in folder.iterdir()}
    if (name := str(fold(rules))) not in scripts:
        raise BadInput(f'--rules: there is no demo of "{rules}"; {suggest(name, scripts)}')
    return parse_toml(scripts[name].read_text("utf-8"), scripts[name].name)


@contextmanager
def virtual_table(
    journal: Journal, table: TableFile, hub: VirtualHub, *, real_time: bool
) -> Iterator[Players]:
    """A live table whose camera and serial port are the virtual table's."""
    lights = tuple(
        light.model_copy(update={"port": hub.url, "driver": hub.driver}) for light in table.light
    )
    wired = table.model_copy(update={"light": lights})
    tabletop = Tabletop(table)
    camera = VirtualCamera(tabletop, real_time=real_time)
    worker = CameraWorker(wired, Path(), camera, journal.note(CAMERA_NOTE))
    with closing(camera), LiveTable(journal, Path(), Hardware(wired), worker) as live:
        hub.wait_until_connected(_CONNECTS_WITHIN)
        yield Players(live, tabletop, camera, hub)


class Demo:
    """One game's script, which virtual players act out."""

    def __init__(self, rules: str, hub: VirtualHub) -> None:
        script = read_script(rules)
        self._steps: list[Json] = script.data.pop("step")
        self._hub = hub
        self.game = game_from(script, Path())

    def play_through(self, journal: Journal, tell: Callable[[Json], None]) -> None:
        """Play once, as fast as the table can follow, and pass on each ruling."""
        told = 0
        with virtual_table(journal, self.game.table, self._hub, real_time=False) as players:
            for _ in self._play(players):
                for ruling in players.live.log(after=told):
                    told = ruling.number
                    tell(ruling.as_json())

    @contextmanager
    def in_real_time(self, journal: Journal) -> Iterator[LiveTable]:
        """Play in the background. Afterwards the players go on doing what the screen asks."""
        with virtual_table(journal, self.game.table, self._hub, real_time=True) as players:
            threading.Thread(target=self._perform, args=[players], daemon=True).start()
            yield players.live

    def _perform(self, players: Players) -> None:
        with suppress(SwitchedOff):
            for _ in self._play(players):
                players.wait(_SECONDS_TO_READ)
            while True:
                players.wait(0.5)
                players.do_chores()

    def _play(self, players: Players) -> Iterator[None]:
        live = players.live
        done = int(live.note(_PROGRESS_NOTE) or 0)
        players.set_up()
        yield
        for number, step in enumerate(self._steps[done:], done + 1):
            self._act_out(players, step)
            live.write_note(_PROGRESS_NOTE, b"%d" % number)
            players.do_chores()
            yield

    def _act_out(self, players: Players, step: Json) -> None:
        faces = step.get("dice", ())
        if step["do"] == "move":
            grid = self.game.table.board.grid
            players.carry({step["model"]: grid.centre(step["cell"]) if grid else step.get("to")})
        elif step["do"] == "die":
            players.throw(faces)
        else:
            players.tap({key: step[key] for key in step if key != "dice"}, faces)
