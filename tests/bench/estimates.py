"""Medians over turns, with the interval that resampling the turns gives."""

import random
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from processes import Figures

RESAMPLINGS = 2000
FEWEST_FOR_AN_INTERVAL = 3

Turn = dict[str, Figures]  # by the name of the run
Statistic = Callable[[Sequence[Turn]], float]


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float] | None = None  # 95%


def estimate(turns: Sequence[Turn], statistic: Statistic) -> Estimate:
    if len(turns) < FEWEST_FOR_AN_INTERVAL:
        return Estimate(statistic(turns))
    chance = random.Random(0)
    values = sorted(statistic(chance.choices(turns, k=len(turns))) for _ in range(RESAMPLINGS))
    tail = RESAMPLINGS // 40
    return Estimate(statistic(turns), (values[tail], values[-1 - tail]))


def median(of_turn: Callable[[Turn], float]) -> Statistic:
    return lambda turns: statistics.median(map(of_turn, turns))


def plain(run: str, figure: str) -> Statistic:
    return median(lambda turn: turn[run][figure])


def times(run: str, figure: str, bare: str = "bare") -> Statistic:
    return median(lambda turn: turn[run][figure] / turn[bare][figure])


def added(run: str, figure: str, bare: str = "bare") -> Statistic:
    return median(lambda turn: turn[run][figure] - turn[bare][figure])


def quotient(above: Statistic, below: Statistic) -> Statistic:
    """A divisor that noise has taken to nothing gives no bound at all."""
    return lambda turns: above(turns) / below(turns) if below(turns) > 0 else float("inf")
