import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from table.rules.open.rulebook.formulas import (
    LARGEST_RESULT,
    Calculator,
    FormulaError,
    TooMuchWork,
    parse_formula,
)
from tests.fuzz.mutating import seeds

NAMES = {"model.move": 6, "model.def": 4, "2nd.total": 9, "model.शक्ति": 3, "cover": 0, "cm": 10}


def value(text, **names):
    return Calculator().value(parse_formula(text), (NAMES | names).__getitem__)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (3, 3),
        (True, 1),
        ("4+", 4),
        ("2in", 50.8),
        ('2"', 50.8),
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("cover or model.move", 6),
        ("model.move and 2", 2),
        ("not cover", 1),
        ("1 < model.move <= 6", 1),
        ("(model.move > 1) + (model.move != 6) + True", 2),
        ("2 if cover else\n    3", 3),
        ("min(4, 2, 3) + max(1, 5) + floor(-0.5) + ceil(0.1)", 7),
        ("MIN(Model.Move, 9) IF NOT Cover ELSE 0", 6),
        ("model.def + 2nd.total + model.शक्ति", 16),
        ("2 × 3 − 1 ≥ 5", 1),
        ("floor(1 / 3 * 3) + ceil(0.1 * 3 * 10)", 4),
        ("0.1 + 0.2 == 0.3", 1),
        ("0.1 + 0.2 - 0.3 or 7", 7),
        ("1e3 + .5", 1000.5),
        ("1 / cover if cover else 2", 2),
        ("999999999 * 999999999 * 999999999", LARGEST_RESULT),
    ],
)
def test_a_formula_comes_to(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("__import__('os')", "no number or name"),
        ("open(1)", 'no function "open"'),
        ("flor(1)", 'did you mean "floor"'),
        ("model.move.real", "only numbers"),
        ("(1).real", "formula has only"),
        ("9 ** 9 ** 9", "only numbers"),
        ("7 // 2", "only numbers"),
        ("7 % 2", "only numbers"),
        ("1 << 99", "only numbers"),
        ("[1][0]", "only numbers"),
        ("(1, 2)", "only numbers"),
        ("...", "only numbers"),
        ("lambda: 1", '"lambda" is not allowed'),
        ("1 in cover", '"in" is not allowed'),
        ("min(1)", "two numbers or more"),
        ("floor(1, 2)", "one number"),
        ("min(1, 2, key=3)", "formula has only"),
        ("cover = 1", "write == and not ="),
        ("(1 + 2", "brackets"),
        ("1 if cover", "needs its `else`"),
        ("model.move + 3in", "`2 * inch`"),
        ("2d6 + model.move", "dice stand alone"),
        ("d6 + model.move", "dice stand alone"),
        ("d6", "only a `roll` can be dice"),
        ("1 # one", "comment"),
        ("1 / (2 - 2)", "divides by 0"),
        ("1e999", "at most"),
        ("1j", "no number or name"),
        ("", "not a formula"),
        ("1+" * 600 + "1", "at most 1000 letters"),
        ("-" * 50 + "cover", "at most 40 deep"),
        ("(" * 400 + "cover" + ")" * 400, "not a formula"),
        ([1], "a number, or in quotes"),
        (math.nan, "between"),
    ],
)
def test_anything_else_is_refused_with_advice(text, advice):
    with pytest.raises(ValueError, match=advice.replace("*", r"\*")):
        parse_formula(text)


def test_dividing_by_a_stat_of_0_says_so():
    with pytest.raises(FormulaError, match="divides by 0"):
        value("1 / cover")


def test_work_is_limited():
    calculator, formula = Calculator(100), parse_formula("cover + cover + cover")
    with pytest.raises(TooMuchWork):
        for _ in range(100):
            calculator.value(formula, NAMES.__getitem__)


SHAPES = [
    *(f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "<", ">=", "==", "!=", "and", "or")),
    *("({} / 4)", "(-{})", "(not {})", "({} if {} else {})"),
    *("min({}, {})", "max({}, {})", "floor({})", "ceil({})"),
]


@st.composite
def formulas(draw, depth=3):
    if not draw(st.integers(0, depth)):
        return draw(st.sampled_from(["0", "1", "2", "7", "0.5", "a", "b"]))
    shape = draw(st.sampled_from(SHAPES))
    return shape.format(*(draw(formulas(depth - 1)) for _ in range(shape.count("{}"))))


@settings(max_examples=150)
@given(formulas(), st.integers(-5, 5), st.integers(-5, 5))
def test_it_agrees_with_python(text, a, b):
    expected = eval(text, {"a": a, "b": b, "floor": math.floor, "ceil": math.ceil})
    assert value(text, a=a, b=b) == pytest.approx(float(expected), abs=1e-6)


SCRAPS = """model.x hit.total cover _0 __class__ . , ( ) ( ) [ ] { } : ; = == < + - * / ** // %
    @ ~ ^ & | ' " \\ # 0 1 9.5 1e308 0x10 1_0 1j 00 d6 2d6 3+ 6in if else and or not in is for
    lambda await yield import None True min max floor ceil eval := -> f' é 名 ² ٣
    \x00 \ud800 \u202e"""


def test_scraps_of_python_give_a_number_or_advice():
    read = 0
    for chance in seeds(4000):
        text = chance.choice(["", " "]).join(chance.choices(SCRAPS.split(), k=chance.randint(1, 7)))
        try:
            formula = parse_formula(text, dice=True)
            result = Calculator().value(formula, lambda name: 2, lambda dice: 3)
        except (ValueError, FormulaError) as error:
            assert type(error) in (ValueError, FormulaError), text
        else:
            assert type(result) in (int, float), text
            assert abs(result) <= LARGEST_RESULT, text
            read += 1
    assert read > 200
