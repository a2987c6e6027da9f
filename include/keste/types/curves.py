"""How a model's loss fell."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Curves:
    """Each point is a step and a loss."""

    training: list[tuple[int, float]] = field(default_factory=list)
    validation: list[tuple[int, float]] = field(default_factory=list)

    def then(self, later: "Curves") -> "Curves":
        taken = max((step for step, _ in self.training), default=0)
        return Curves(
            self.training + [(taken + step, loss) for step, loss in later.training],
            self.validation + [(taken + step, loss) for step, loss in later.validation],
        )
