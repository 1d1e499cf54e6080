"""HTML as a tree, so that a player's text can only ever be text."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element


def tag(selector: str, inside: str | Iterable[Element] = "", **attributes: object) -> Element:
    """`tag("p.note", "text", aria_label="…")`"""
    name, *classes = selector.split(".")
    element = Element(name, {key.replace("_", "-"): str(v) for key, v in attributes.items()})
    if classes:
        element.set("class", " ".join(classes))
    if isinstance(inside, str):
        element.text = inside
    else:
        element.extend(list(inside))
    return element
