"""Small rosters and maps, as other programs write them."""

import base64
import io
import json
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np

LISTS = Path(__file__).with_name("lists")
NAMESPACE = "http://www.battlescribe.net/schema/rosterSchema"


def profile(name, **values):
    listed = [{"name": key, "$text": value} for key, value in values.items()]
    return {"name": name, "typeName": "Profile", "characteristics": listed}


def pick(type, name, *inside, number=1, pts=0, **keys):
    """A selection. What is `inside` it may be selections and profiles."""
    return {
        "name": name,
        "type": type,
        "number": number,
        "costs": [{"name": " pts", "value": pts}],
        "selections": [part for part in inside if "type" in part],
        "profiles": [part for part in inside if "type" not in part],
    } | keys


def roster(*selections):
    return {"roster": {"name": "Night Watch", "forces": [{"selections": list(selections)}]}}


WATCH = roster(
    pick("upgrade", "Battle Size", pick("upgrade", "Patrol")),
    pick(
        "unit",
        "Captain",
        profile("Captain", M='6"', WS="2+", W="5"),
        pick("upgrade", "Sabre", profile("Sabre", Range="Melee", D="D3"), pts=10),
        pts=80,
        customName="Åsa the Bold",
    ),
    pick(
        "unit",
        "Watchmen",
        profile("Watch Sergeant", M='5"', WS="3+", W="2"),
        profile("Watchman", M='5"', WS="4+", W="1"),
        pick("model", "Watch Sergeant"),
        pick("model", "Watchman w/ pike", pick("upgrade", "Pike", number=2, pts=4), number=2),
        pts=31,
    ),
)


def weapon(name, number=1, **values):
    return pick("upgrade", name, profile(name, **values), number=number)


def soldier(name, *inside, number=1, **values):
    usual = {"M": '6"', "WS": "3+", "BS": "4+", "S": "3", "T": "3", "W": "1", "A": "2", "Ld": "7"}
    return pick("model", name, profile(name, **usual | values), *inside, number=number)


def musket(number):
    return weapon("Musket", number, Range='24"', Type="Rapid Fire 1", S="4", AP="-1", D="1")


MUSKETEERS = roster(
    pick(
        "unit",
        "Musketeers",
        soldier("Ensign", weapon("Sabre", Range="Melee", S="+1", D="D3"), W="2", Sv="4+"),
        soldier("Musketeer", musket(4), number=4, Sv="5+"),
        pts=50,
    )
)


def as_json(tree):
    return json.dumps(tree, ensure_ascii=False, indent=1).encode()


def as_xml(tree):
    def element(tag, node):
        made = ElementTree.Element(tag)
        for key, value in node.items():
            if isinstance(value, list):
                ElementTree.SubElement(made, key).extend(element(key[:-1], one) for one in value)
            elif key == "$text":
                made.text = value
            else:
                made.set(key, str(value))
        return made

    top = element("roster", tree["roster"] | {"xmlns": NAMESPACE})
    ElementTree.indent(top)
    return ElementTree.tostring(top, "utf-8", xml_declaration=True)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, inside in files.items():
            archive.writestr(zipfile.ZipInfo(name), inside, method)
    return data.getvalue()


def picture(width=60, height=40, kind=".png", shade=90):
    return cv2.imencode(kind, np.full((height, width, 3), shade, np.uint8))[1].tobytes()


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def plan(*walls, doors=(), size=(6, 4), origin=(0, 0), image=None, **keys):
    [map_size, map_origin] = points(size, origin)
    return {
        "format": 0.3,
        "resolution": {"map_origin": map_origin, "map_size": map_size, "pixels_per_grid": 10},
        "line_of_sight": [points(*wall) for wall in walls],
        "portals": [{"bounds": points(*ends), "closed": True} for ends in doors],
        "image": base64.b64encode(picture() if image is None else image).decode(),
    } | keys


TWO_ROOMS = plan([(3, 0), (3, 1)], [(3, 2), (3, 4)], doors=[[(3, 1), (3, 2)]])
