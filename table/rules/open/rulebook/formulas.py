"""Formulas: reading one, and working it out. A formula can do nothing but arithmetic."""

import ast
import keyword
import math
import operator
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from simpleeval import SimpleEval

from table.board.errors import BadInput
from table.board.fields import suggest
from table.rules.open.notation import Notation
from table.rules.open.rulebook.amounts import (
    PLACES,
    Amount,
    Millimetres,
    formula_name,
    parse_amount,
)

LONGEST_FORMULA = 1000
DEEPEST_FORMULA = 40
LARGEST_RESULT = 1e15
MOST_WORK = 2_000_000
"""For one step, counted in sums. It is about two seconds."""

Read: TypeAlias = Callable[[str], Amount]
"""Gives what a name, such as "model.move", stands for."""
Throw: TypeAlias = Callable[[Notation], float]

_LETTER = r"[\w\x80-\U0010ffff]"
"""Not just \\w, which leaves out the vowel signs of many scripts."""
_WORD = re.compile(rf"(?<![\w.])(?:(?!\d+\.){_LETTER}+ ?\. ?{_LETTER}+|(?!\d){_LETTER}+)")
_UNIT_OR_DICE = re.compile(
    r"""[\d.]*["'\\]|(?<![\w.])\.?\d[\d.]*(?![eE][+-]?\d+\b)[^\W\d]\w*\b(?!\.)"""
)
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/", "≥": ">=", "≤": "<=", "≠": "!="})
_KEYWORDS = {"and", "or", "not", "if", "else"}
_TRUTH = {"true": "1", "false": "0"}
_ALLOWED = (
    "a formula has only numbers, names, + - * /, brackets, comparisons, and, or, not, "
    "`x if c else y`, min, max, floor and ceil"
)


def _sum(work: Callable[[float, float], float]) -> Callable[[float, float], float]:
    def bounded(a: float, b: float) -> float:
        result = work(a, b)
        return max(-LARGEST_RESULT, min(result, LARGEST_RESULT)) if round(result, PLACES) else 0

    return bounded


def _comparison(test: Callable[[float, float], bool]) -> Callable[[float, float], bool]:
    return lambda a, b: test(round(a, PLACES), round(b, PLACES))


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: _sum(operator.add),
    ast.Sub: _sum(operator.sub),
    ast.Mult: _sum(operator.mul),
    ast.Div: _sum(operator.truediv),
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: _comparison(operator.eq),
    ast.NotEq: _comparison(operator.ne),
    ast.Lt: _comparison(operator.lt),
    ast.LtE: _comparison(operator.le),
    ast.Gt: _comparison(operator.gt),
    ast.GtE: _comparison(operator.ge),
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "min": min,
    "max": max,
    "floor": lambda x: math.floor(round(x, PLACES)),
    "ceil": lambda x: math.ceil(round(x, PLACES)),
}
_SYNTAX = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.And, ast.Or, *_OPERATORS)


class FormulaError(BadInput):
    """A formula that cannot be worked out as things stand. The game adds where it is written."""

    def __init__(self, advice: str, formula: "Formula") -> None:
        super().__init__(f"`{formula.text[:80]}`: {advice}")
        self.advice, self.formula = advice, formula


class TooMuchWork(BadInput):
    """A step that would keep the table busy for too long."""

    def __init__(self) -> None:
        super().__init__("this is too much to work out; use fewer dice, models or stages")


@dataclass(frozen=True, eq=False)
class Formula:
    """A key of a rulebook that is worked out in play. It is `dice` alone, or else a `tree`."""

    text: str
    tree: ast.expr = field(repr=False, default=ast.Constant(0))
    names: tuple[str, ...] = ()
    size: int = 1
    dice: Notation | None = None
    can_fail: bool = False
    """True if it divides by something that may be 0."""

    def __add__(self, other: "Formula") -> "Formula":
        return Formula(
            f"({self.text}) + ({other.text})",
            ast.BinOp(self.tree, ast.Add(), other.tree),
            tuple(dict.fromkeys(self.names + other.names)),
            self.size + other.size,
        )


class Calculator:
    """Works formulas out, and keeps count so that no rulebook can hang the table."""

    def __init__(self, most_work: float = MOST_WORK) -> None:
        self._evaluator = SimpleEval(_OPERATORS, _FUNCTIONS, {})
        self._most_work = most_work
        self.work_done = 0

    def spend(self, work: int) -> None:
        self.work_done += work
        if self.work_done > self._most_work:
            raise TooMuchWork

    def value(self, formula: Formula, read: Read, throw: Throw | None = None) -> float:
        """Only with `throw` may it read dice."""

        def look_up(node: ast.Name) -> float:
            amount = read(node.id)
            if not isinstance(amount, Notation):
                return amount
            if throw is None:
                advice = "and only a stage's `count` or `roll` can throw them; make it a number"
                raise FormulaError(f"{node.id} is dice ({amount.text}), {advice}", formula)
            return throw(amount)

        self.spend(formula.size)
        if formula.dice and throw:
            return throw(formula.dice)
        # Reading a name may take another formula.
        outer, self._evaluator.names = self._evaluator.names, look_up
        try:
            result = round(float(self._evaluator.eval(formula.text, formula.tree)), PLACES)
        except ZeroDivisionError:
            advice = "this divides by 0; guard the divisor, as in `a / max(1, b)`"
            raise FormulaError(advice, formula) from None
        finally:
            self._evaluator.names = outer
        return int(result) if result.is_integer() else result


def parse_formula(value: object, *, dice: bool = False) -> Formula:
    """From a number, a length or a formula, or if allowed from dice. Raises `ValueError`."""
    if isinstance(value, Formula):
        return value
    if not isinstance(value, str | int | float):
        raise ValueError('this is a number, or in quotes a length or a formula, as "model.move"')
    if not isinstance(value, str):
        return _fixed(str(value), parse_amount(value))
    text = " ".join(unicodedata.normalize("NFKC", value).translate(_SIGNS).split())
    if len(text) > LONGEST_FORMULA:
        raise ValueError(f"a formula has at most {LONGEST_FORMULA} letters; split it into stages")
    amount = None
    with suppress(ValueError):
        amount = parse_amount(value)
    if isinstance(amount, Notation) and not dice:
        raise ValueError(
            "only a `roll` can be dice; make them a stat, or an earlier stage's `roll`"
        )
    return _Parser(text).formula() if amount is None else _fixed(text, amount)


def _fixed(text: str, amount: Amount) -> Formula:
    if isinstance(amount, Notation):
        return Formula(text, dice=amount)
    if isinstance(amount, Millimetres):
        tree = ast.BinOp(ast.Constant(amount / 10), ast.Mult(), ast.Name("cm"))
        return Formula(text, tree, ("cm",))
    return Formula(text, ast.Constant(amount))


class _Parser:
    """Lets Python parse the text with every name hidden, so that `model.def` is a name too."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._names: dict[str, str] = {}
        self._size = 0
        self._can_fail = False

    def formula(self) -> Formula:
        if "#" in self._text or not self._text.isprintable():
            raise ValueError(f"{_ALLOWED}; put any comment outside the quotes")
        if odd := _UNIT_OR_DICE.search(self._text):
            raise ValueError(_mixed_in(odd[0]))
        try:
            tree = ast.parse(_WORD.sub(self._hide, self._text), mode="eval").body
        except (SyntaxError, RecursionError, MemoryError):
            raise ValueError(_syntax_advice(self._text)) from None
        self._check(tree, DEEPEST_FORMULA)
        names = tuple(dict.fromkeys(self._names.values()))
        return Formula(self._text, tree, names, self._size, can_fail=self._can_fail)

    def _hide(self, word: re.Match[str]) -> str:
        name = formula_name(word[0].replace(" ", ""))
        if name in _KEYWORDS or name in _TRUTH:
            return _TRUTH.get(name, name)
        if re.fullmatch(r"d\d+", name):
            raise ValueError(_mixed_in(name))
        if self._text[word.end() :].lstrip().startswith("("):
            if name not in _FUNCTIONS:
                raise ValueError(f'there is no function "{name[:40]}"; {suggest(name, _FUNCTIONS)}')
            return name
        if keyword.iskeyword(name):
            raise ValueError(f'"{name}" is not allowed; {_ALLOWED}')
        self._names[hidden := f"_{len(self._names)}"] = name
        return hidden

    def _check(self, node: ast.AST, room: int) -> None:
        self._size += isinstance(node, ast.expr)
        if not room:
            raise ValueError(
                f"a formula nests at most {DEEPEST_FORMULA} deep; split it into stages"
            )
        inner = list(ast.iter_child_nodes(node))
        match node:
            case ast.Name(id=name) if name in self._names:
                node.id, inner = self._names[name], []
            case ast.Constant(value=int() | float() as number) if abs(number) <= LARGEST_RESULT:
                pass
            case ast.Constant(value=int() | float()):
                raise ValueError(f"a number in a formula is at most {LARGEST_RESULT:,.0f}")
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]) if name in _FUNCTIONS:
                _require_arguments(name, len(args))
                inner = list(args)
            case _ if not isinstance(node, _SYNTAX):
                raise ValueError(_ALLOWED)
        for child in inner:
            self._check(child, room - 1)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
            self._check_divisor(node.right)

    def _check_divisor(self, divisor: ast.expr) -> None:
        names = (node.id for node in ast.walk(divisor) if isinstance(node, ast.Name))
        if any(name not in _FUNCTIONS or name in self._names.values() for name in names):
            self._can_fail = True
        elif not SimpleEval(_OPERATORS, _FUNCTIONS, {}).eval(self._text, divisor):
            raise ValueError("this divides by 0; divide by another number")


def _require_arguments(function: str, count: int) -> None:
    if function in ("min", "max") and count < 2:
        raise ValueError(f"{function} takes two numbers or more, as in {function}(1, model.move)")
    if function in ("floor", "ceil") and count != 1:
        raise ValueError(f"{function} takes one number, as in {function}(model.move / 2)")


def _mixed_in(word: str) -> str:
    if re.search(r"d\d", word, re.IGNORECASE):
        return (
            f"{word[:20]}: dice stand alone in a `roll`; put the rest in `add`, or use a dice stat"
        )
    return f"{word[:20]} is no number or name; in a formula, write a length as `2 * inch`"


def _syntax_advice(text: str) -> str:
    if re.search(r"(?<![=<>!])=(?!=)", text):
        return "to compare two things, write == and not ="
    if text.count("(") != text.count(")"):
        return "the brackets do not pair up; close each one that you open"
    if len(re.findall(r"\bif\b", text)) > len(re.findall(r"\belse\b", text)):
        return "each `if` needs its `else`, as in `1 if cover else 0`"
    return f"this is not a formula; {_ALLOWED}"
