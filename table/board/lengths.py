"""Lengths as players write them. Everything inside the program is millimetres."""

import math
import re
import unicodedata
from fractions import Fraction

INCH = 25.4
LONGEST = 100_000.0

_UNITS = {
    1.0: ("", "mm", "millimetre", "millimetres", "millimeter", "millimeters", "мм"),
    10.0: ("cm", "centimetre", "centimetres", "centimeter", "centimeters", "см"),
    1000.0: ("m", "metre", "metres", "meter", "meters", "м"),
    INCH: ("in", "inch", "inches", '"', "''", "′′", "”", "“", "’’"),
    304.8: ("ft", "foot", "feet", "'", "′", "’"),
}
_MILLIMETRES = {name: size for size, names in _UNITS.items() for name in names}
_LENGTH = re.compile(r"([+-]?(?:\d{1,12}(?:[.,]\d{0,20})?|[.,]\d{1,20}))\s*(\D*)")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_EXAMPLES = 'write millimetres as a number, or a unit in quotes: "36in", "3ft", "2.5cm"'


def parse_length(value: object, *, longest: float = LONGEST) -> float:
    """Millimetres, from a bare number or from text with a unit."""
    if isinstance(value, str):
        value = _parse_text(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"this is not a length; {_EXAMPLES}")
    if abs(value) > longest:
        raise ValueError(f"a length is at most {longest / 1000:g} m; check its unit")
    if math.isnan(value):
        raise ValueError(f"nan is not a length; {_EXAMPLES}")
    return float(value)


def _parse_text(text: str) -> float:
    # NFKC turns no-break spaces, full-width digits and the double prime into plain ones.
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").strip().casefold()
    match = _LENGTH.fullmatch(plain)
    unit = match and match[2].rstrip(". ")
    if not match or unit not in _MILLIMETRES:
        raise ValueError(f'"{text[:40]}" is not a length; {_EXAMPLES}')
    number = match[1]
    if _THOUSANDS.fullmatch(number):
        whole, decimal = number.replace(",", ""), number.replace(",", ".")
        raise ValueError(f'"{text}" could mean {whole} or {decimal}; write one of those')
    # Exact arithmetic, so that "6in" is 152.4 and not a hair less.
    return float(Fraction(number.replace(",", ".")) * Fraction(str(_MILLIMETRES[unit])))


def show_length(millimetres: float, unit: str) -> str:
    """A length as a referee would say it, in "in" or "mm"."""
    if unit == "in":
        return f"{round(millimetres / INCH, 1):g} in"
    return f"{millimetres:.0f} mm"
