"""The results, as a Markdown table."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from estimates import Estimate


@dataclass(frozen=True)
class Unit:
    suffix: str
    digits: int
    scale: float = 1
    sign: str = ""

    def number(self, value: float) -> str:
        value *= self.scale
        return f"{value:{self.sign},.{self.digits if abs(value) < 100 else 0}f}"

    def text(self, value: float) -> str:
        return self.number(value) + self.suffix

    def with_interval(self, estimate: Estimate) -> str:
        if not estimate.interval or len(set(map(self.number, estimate.interval))) == 1:
            return self.text(estimate.value)
        low, high = map(self.number, estimate.interval)
        return f"{self.text(estimate.value)} ({low} to {high})"


TIMES = Unit("×", 2)
FINE_TIMES = Unit("×", 3)
NANOSECONDS = Unit(" ns", 0)
SECONDS = Unit(" s", 2)


@dataclass(frozen=True)
class Line:
    work: str
    bare: str
    result: Estimate
    unit: Unit
    limit: float | None = None
    rivals: dict[str, str] = field(default_factory=dict)

    def verdict(self) -> str:
        if self.limit is None:
            return ""
        low, high = self.result.interval or (self.result.value, self.result.value)
        word = "met" if self.result.value <= self.limit else "**missed**"
        doubt = ", within noise" if low <= self.limit < high else ""
        return f"{self.limit * self.unit.scale:g}{self.unit.suffix}: {word}{doubt}"


def markdown(lines: Sequence[Line]) -> str:
    rivals = list(dict.fromkeys(name for line in lines for name in line.rivals))
    heading = ["work", "bare", "handlesan", "target, at most", *rivals]
    rows = [
        [line.work, line.bare, line.unit.with_interval(line.result), line.verdict()]
        + [line.rivals.get(name, "") for name in rivals]
        for line in lines
    ]
    text = [f"| {' | '.join(cells)} |" for cells in [heading, *rows]]
    text.insert(1, "|---" * len(heading) + "|")
    return "\n".join(text)
