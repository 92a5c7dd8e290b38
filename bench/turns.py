"""Two measurements that take turns, so that a drift in the machine's speed favours neither."""

import statistics
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")

# Measures both sides in the round that has the given number.
Round = Callable[[int], tuple[Result, Result]]
# Each side's result in every round.
Sides = tuple[list[Result], list[Result]]


def in_turns(left: Callable[[], Result], right: Callable[[], Result]) -> Round[Result]:
    """The left side goes first in even rounds, and the right side in odd ones."""

    def measure(number: int) -> tuple[Result, Result]:
        if number % 2 == 0:
            return left(), right()
        right_result = right()
        return left(), right_result

    return measure


def sides_of(pairs: list[tuple[Result, Result]]) -> Sides[Result]:
    return [left for left, _ in pairs], [right for _, right in pairs]


def after_warming_up(measure: Round[Result], rounds: int) -> Sides[Result]:
    """One more round comes first, and is not counted."""
    return sides_of([measure(number) for number in range(1 + rounds)][1:])


def ratio_cells(left: list[float], right: list[float]) -> list[str]:
    """The median and the range of the rounds' own ratios, which cancel most of the drift."""
    ratios = [above / below for above, below in zip(left, right, strict=True)]
    return [f"{statistics.median(ratios):.2f}", f"{min(ratios):.2f} to {max(ratios):.2f}"]
