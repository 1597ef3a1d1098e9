"""The option `transform`: logs, roots, ranks, and shares of a row's whole."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from pyfuncs.analysis.steps.step import Cells, Stage, Step
from pyfuncs.basics.arrays import Bools, Floats
from pyfuncs.basics.errors import UserError
from pyfuncs.basics.language import N_, _
from pyfuncs.numerics.scaling import magnitude
from pyfuncs.numerics.skew import log_shifts, wants_logs

_OF_LEAST = 0.65  # Martín-Fernández, Barceló-Vidal and Pawlowsky-Glahn (2003).


class Transform(Step):
    """Changes the chosen columns, and lets the others through."""

    name: ClassVar[str]
    title: ClassVar[str]
    wording: ClassVar[str]
    refusal: ClassVar[str] = ""
    is_columnwise = True

    def __init__(self, stage: Stage, chosen: Bools) -> None:
        self.topic, self.chosen, self._stage_names = self.name, chosen, stage.names
        self._named = "" if chosen.all() else stage.named(chosen, 40, stage.table.spoken)
        if not self.is_columnwise and (chosen.sum() < 2 or stage.options.distance.takes_text):
            message = _(
                "{transform} compares the values within a row, so it needs two or more columns "
                "and another metric than gower.",
                transform=self.name,
            )
            raise UserError(message, "transform")
        stage.refuse_cells(self._refuses(stage.values) & chosen, _(self.refusal), "transform")
        self._fit(stage)

    def apply(self, values: Floats) -> Floats:
        own, changed = values[:, self.chosen], values.copy()
        with np.errstate(all="ignore"):
            changed[:, self.chosen] = np.where(self._refuses(own), np.nan, self._change(own))
        return changed

    def sentence(self) -> str:
        return _(self.wording, columns=self._named or _("all variables"))

    def titles(self, inputs: Sequence[str]) -> Sequence[str]:
        return [
            _(self.title, name=name) if is_chosen else name
            for name, is_chosen in zip(inputs, self.chosen, strict=True)
        ]

    def settings(self) -> dict[str, object]:
        names = tuple(self._stage_names[place] for place in np.flatnonzero(self.chosen).tolist())
        return {"transform": self.name, "transform_columns": names if self._named else ()}

    def formula(self, place: int, row: Cells, constants: Sequence[Cells]) -> str:
        return self._formula(place, row, constants) if self.chosen[place] else row.column(place)

    def _fit(self, stage: Stage) -> None:
        """Most have nothing to fit."""

    def _refuses(self, values: Floats) -> Bools:
        return values < 0

    @abstractmethod
    def _change(self, values: Floats) -> Floats: ...

    @abstractmethod
    def _formula(self, place: int, row: Cells, constants: Sequence[Cells]) -> str: ...


class Log10(Transform):
    name, title = "log10", "log10({name})"
    wording = N_("Base-10 logarithms were taken of {columns}.")
    refusal = N_(
        "A log needs values above 0. For zeros set transform to log1p or log_shifted; or leave "
        "the column out of transform_columns."
    )

    def _refuses(self, values: Floats) -> Bools:
        return values <= 0

    def _change(self, values: Floats) -> Floats:
        return np.log10(values)

    def _formula(self, place: int, row: Cells, constants: Sequence[Cells]) -> str:
        return f"LOG10({row.column(place)})"


class Log1p(Transform):
    name, title = "log1p", "ln(1 + {name})"
    wording = N_("The transformation ln(1 + x) was applied to {columns}.")
    refusal = N_(
        "ln(1 + x) needs values above −1. Set transform to rank, or leave the column out of "
        "transform_columns."
    )

    def _refuses(self, values: Floats) -> Bools:
        return values <= -1

    def _change(self, values: Floats) -> Floats:
        return np.log1p(values)

    def _formula(self, place: int, row: Cells, constants: Sequence[Cells]) -> str:
        # 1 + x has lost the digits of a tiny x.
        x = row.column(place)
        return f"IF(ABS({x})<1E-8,{x},LN(1+{x}))"


class Sqrt(Transform):
    name, title = "sqrt", "√{name}"
    wording = N_("Square roots were taken of {columns}.")
    refusal = N_(
        "This transform takes no negative values. Set transform to rank, or leave the column out "
        "of transform_columns."
    )

    def _change(self, values: Floats) -> Floats:
        return np.sqrt(values)

    def _formula(self, place: int, row: Cells, constants: Sequence[Cells]) -> str:
        return f"SQRT({row.column(place)})"


class ShiftedLog(Transform):
    name, title, refusal = "log_shifted", Log10.title, Sqrt.refusal
    wording = N_(
        "Base-10 logarithms were taken of {columns}; to a variable with zeros, its least positive "
        "value was added first."
    )

    def _fit(self, stage: Stage) -> None:
        self.shifts = log_shifts(stage.values) * self.chosen

    def constants(self) -> dict[str, Floats]:
        return {_("Added"): self.shifts}

    def _change(self, values: Floats) -> Floats:
        return np.log10(values + self.shifts[self.chosen])

    def _formula(self, place: int, row: Cells, constants: Sequence[Cells]) -> str:
        x = row.column(place)
        return f"IF({x}<0,NA(),LOG10({x}+{constants[0].column(place)}))"


class Rank(Transform):
    """Equal values share their mean rank. A new value stands halfway between its neighbours."""

    name, title = "rank", N_("{name}, rank")
    wording = N_("The values of {columns} were replaced by their ranks.")

    def _fit(self, stage: Stage) -> None:
        self.known = np.sort(stage.values, axis=0)

    def constants(self) -> dict[str, Floats]:
        return {_("Ranked values"): self.known}

    def _refuses(self, values: Floats) -> Bools:
        return np.zeros(values.shape, dtype=bool)

    def _change(self, values: Floats) -> Floats:
        ranks = [  # Blanks sort last, and so count in no rank.
            (known.searchsorted(own, "left") + known.searchsorted(own, "right") + 1) / 2
            for known, own in zip(self.known.T[self.chosen], values.T, strict=True)
        ]
        return np.where(np.isnan(values), np.nan, np.column_stack(ranks))

    def _formula(self, place: int, row: Cells, constants: Sequence[Cells]) -> str:
        known, x = constants[0].column(place), row.column(place)
        return f"(SUMPRODUCT(({known}<{x})+({known}<={x}))+1)/2"


class _OfWholeRows(Transform):
    is_columnwise = False

    def constants(self) -> dict[str, Floats]:
        return {_("Transformed"): self.chosen.astype(float)}


class Hellinger(_OfWholeRows):
    name, title, refusal = "hellinger", N_("{name}, Hellinger"), Sqrt.refusal
    wording = N_(
        "The Hellinger transformation (the square root of each value's share of its row's total) "
        "was applied to {columns}."
    )

    def _fit(self, stage: Stage) -> None:
        problem = _("{item} is all zeros, so it has no shares. Leave it out with skip_rows.")
        stage.refuse_rows(stage.values[:, self.chosen].max(axis=1) == 0, problem, "transform")

    def _change(self, values: Floats) -> Floats:
        values = values / magnitude(values, axis=1)[:, None]
        shares: Floats = values / values.sum(axis=1, keepdims=True)
        return np.sqrt(shares)

    def _formula(self, place: int, row: Cells, constants: Sequence[Cells]) -> str:
        return f"SQRT({row.column(place)})/SQRT(SUMPRODUCT({row.row()},{constants[0].row()}))"


class CentredLogRatio(_OfWholeRows):
    name, title = "clr", "clr({name})"
    wording = N_("The centred log-ratio transformation was applied to {columns}.")
    refusal = Sqrt.refusal

    def _fit(self, stage: Stage) -> None:
        least = np.where(stage.values > 0, stage.values, np.inf).min(axis=0)
        self.for_zero = np.where(np.isfinite(least), _OF_LEAST * least, _OF_LEAST * least.min())
        self._zeros = np.count_nonzero(stage.values[:, self.chosen] == 0)

    def sentence(self) -> str:
        if not self._zeros:
            return super().sentence()
        return _(
            "Zeros (n = {count:,}) were replaced by 65% of their variable's least positive "
            "value{source}. {transform}",
            count=self._zeros,
            source="{zeros}",
            transform=super().sentence(),
        )

    def constants(self) -> dict[str, Floats]:
        return super().constants() | {_("In place of 0"): self.for_zero}

    def _change(self, values: Floats) -> Floats:
        logs: Floats = np.log(np.where(values == 0, self.for_zero[self.chosen], values))
        logs -= logs.mean(axis=1, keepdims=True)
        return logs

    def _formula(self, place: int, row: Cells, constants: Sequence[Cells]) -> str:
        flags, small = constants
        all_of, own = row.row(), row.column(place)
        parts = f"({all_of}+({all_of}=0)*{small.row()})*{flags.row()}+(1-{flags.row()})"
        return (
            f"LN({own}+({own}=0)*{small.column(place)})-SUMPRODUCT(LN({parts}))/{self.chosen.sum()}"
        )


_TRANSFORMS: dict[str, type[Transform]] = {
    kind.name: kind for kind in (Log10, Log1p, ShiftedLog, Sqrt, Rank, Hellinger, CentredLogRatio)
}


def fit_transform(stage: Stage) -> Step | None:
    options, chosen = stage.options, ~stage.is_text
    if options.transform == "none":
        return None
    if options.transform_columns:
        chosen &= np.any(stage.features_named(options.transform_columns, "transform_columns"), 0)
    if options.transform == "auto":
        chosen &= wants_logs(stage.values)
        kind: type[Transform] = ShiftedLog if (stage.values[:, chosen] == 0).any() else Log10
    else:
        kind = _TRANSFORMS[options.transform]
    return kind(stage, chosen) if chosen.any() else None
