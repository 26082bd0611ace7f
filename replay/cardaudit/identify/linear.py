"""Whole-number solutions of linear equations, of which many may be false.

The equations come in groups, one for each deal. The unknowns are corrections, so that an unknown
about which the equations say nothing stays at 0.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Final

Equation = tuple[dict[int, int], int]  # the coefficient of each unknown that has one, and the sum
Group = list[Equation]
Solution = dict[int, int]  # the unknowns that are not 0

_TINY: Final = 1e-6
_STALE: Final = 10  # groups in a row that teach nothing, after which only new unknowns are sought
_AGREEING: Final = 0.3  # of the groups in which an unknown appears


def solves(solution: Solution, group: Group) -> bool:
    for terms, total in group:
        if sum([factor * solution.get(unknown, 0) for unknown, factor in terms.items()]) != total:
            return False
    return True


class _Elimination:
    """Gaussian elimination. Where the equations leave a choice, the unknowns that come first in
    `preferred` take the correction; by default, those with the largest coefficients."""

    def __init__(self, size: int, preferred: Sequence[int] = ()) -> None:
        self.size = size
        self.preferred = preferred
        self.rows: list[tuple[int, list[float]]] = []  # each with its pivot, which is 1

    def add(self, row: list[float]) -> bool:
        """Take in an equation, or say that it contradicts the others."""
        for pivot, known in self.rows:
            factor = row[pivot]
            if abs(factor) > _TINY:
                row = [mine - factor * other for mine, other in zip(row, known, strict=True)]
        sizes = list(map(abs, row[:-1]))
        largest = max(sizes)
        if largest < _TINY:
            return abs(row[-1]) < 0.01
        usable = (unknown for unknown in self.preferred if sizes[unknown] > largest / 1000)
        pivot = next(usable, sizes.index(largest))
        self.rows.append((pivot, [each / row[pivot] for each in row]))
        return True

    def add_group(self, group: Group) -> None:
        """Take in all the equations of a group, or none."""
        known = len(self.rows)
        for terms, total in group:
            if not self.add([*(terms.get(unknown, 0) for unknown in range(self.size)), total]):
                del self.rows[known:]
                return

    def solution(self) -> Solution:
        values = [0.0] * self.size
        for pivot, row in reversed(self.rows):
            values[pivot] = row[-1] - sum(a * b for a, b in zip(row, values, strict=False))
        return {unknown: round(value) for unknown, value in enumerate(values) if round(value)}


def unknowns_of(group: Group) -> set[int]:
    return {unknown for terms, _ in group for unknown in terms}


def _solved(groups: list[Group], solution: Solution) -> list[bool]:
    return [solves(solution, group) for group in groups]


def _in_order(groups: list[Group], elimination: _Elimination) -> Solution:
    """Solve the groups from the first on, leaving out each that contradicts those before it."""
    seen: set[int] = set()
    stale = 0
    for group in groups:
        unknowns = unknowns_of(group)
        if stale < _STALE or not unknowns <= seen:
            known = len(elimination.rows)
            elimination.add_group(group)
            stale = stale + 1 if len(elimination.rows) == known else 0
            seen |= unknowns
    return elimination.solution()


def _lone_corrections(groups: list[Group]) -> list[Solution]:
    """The corrections of one unknown that put the most groups right."""
    votes: Counter[tuple[int, int]] = Counter()
    for group in groups:
        terms, total = next((equation for equation in group if equation[1]), ({}, 0))
        for unknown, factor in terms.items():
            if total % factor == 0 and solves({unknown: total // factor}, group):
                votes[unknown, total // factor] += 1
    return [{unknown: value} for (unknown, value), _ in votes.most_common(3)]


def _drawn(groups: list[Group], size: int, draws: int) -> Iterator[Solution]:
    chance = Random(0)
    right = _solved(groups, {})
    for draw in range(draws):
        order = chance.sample(range(len(groups)), len(groups))
        if draw % 4 == 1:  # what is right already is unlikely to be so by accident
            order.sort(key=lambda place: not right[place])
        # Of the many solutions that too few equations have, only some are whole numbers.
        preferred = chance.sample(range(size), size) if draw % 3 else []
        yield _in_order([groups[place] for place in order], _Elimination(size, preferred))


def consensus(groups: list[Group], witnesses: list[int], draws: int = 16) -> Solution:
    """The solution of the most groups, by random sample consensus.

    A correction must be borne out by its number of `witnesses`, and by a fair share of its groups.
    """
    size, unknowns = len(witnesses), [unknowns_of(group) for group in groups]
    best: Solution = {}
    most = float(sum(_solved(groups, best)))
    for solution in (*_lone_corrections(groups), None):
        for each in _drawn(groups, size, draws) if solution is None else [solution]:
            if most > len(groups) - 1:
                return best
            solved = _solved(groups, each)
            worth = sum(solved) - len(each) / (size + 1)
            votes = {
                unknown: [ok for ok, has in zip(solved, unknowns, strict=True) if unknown in has]
                for unknown in each
            }
            borne_out = all(
                sum(ayes) >= max(witnesses[unknown], _AGREEING * len(ayes))
                for unknown, ayes in votes.items()
            )
            if worth > most and borne_out:
                best, most = each, worth
    return best


def least_squares(groups: list[Group], size: int) -> Solution:
    """The nearest fit to all the equations, true or not."""
    normal = [[0.0] * (size + 1) for _ in range(size)]
    for group in groups:
        for terms, total in group:
            for unknown, factor in terms.items():
                row = normal[unknown]
                row[size] += factor * total
                for other, its_factor in terms.items():
                    row[other] += factor * its_factor
    elimination = _Elimination(size)
    for unknown, row in enumerate(normal):
        row[unknown] += 0.01  # so that what is not determined stays at 0
        elimination.add(row)
    return elimination.solution()
