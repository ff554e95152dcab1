"""The Gaussian kernel, its conventions and its mistakes."""

import math
from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

from pydantic import Field

from exgen.document import Math, text
from exgen.exact import Fraction, Number, Rational, Real, divide, exp, sqrt
from exgen.method import Show, frac, given, step, to_rational
from exgen.toolkit.metrics import MINKOWSKI_FAMILY, MetricSettings
from exgen.toolkit.sampling import Feature, VectorShape

Kernel = Callable[[Number], Number]
"""From a squared distance to a weight."""


class Gaussian(NamedTuple):
    symbol: str
    """TeX for its parameter."""
    size: Rational
    factor: int

    @property
    def is_gamma(self) -> bool:
        return self.symbol == r"\gamma"

    @property
    def divisor(self) -> Number:
        return divide(1, self.size) if self.is_gamma else self.factor * self.size * self.size

    @property
    def width_tex(self) -> str:
        return f"{self.symbol} = {given(self.size)}"

    def tex(self, distance: str = "d") -> str:
        if self.is_gamma:
            return rf"\exp(-\gamma {distance}^2)"
        bottom = f"{'2' if self.factor == 2 else ''}{self.symbol}^2"
        return rf"\exp\left(-{frac(f'{distance}^2', bottom)}\right)"

    def working(self, show: Show, squared: Number, value: Number) -> Math:
        if self.is_gamma:
            form = rf"\exp(-{given(self.size)} \times {show(squared)})"
        else:
            form = rf"\exp(-{show(squared)} / {show(self.divisor)})"
        if not isinstance(value, Real):
            return show.cell(form, value=value)
        # Later steps use the working precision, so it is shown as well as the answer's.
        return Math(r" \approx ".join(dict.fromkeys((form, show(value), show.answer(value)))))


def sigma_or_gamma(sigma: Rational | None, gamma: Rational | None, factor: int = 2) -> Gaussian:
    return Gaussian(r"\gamma" if gamma else r"\sigma", gamma or sigma or 0, factor)


class KernelSettings(MetricSettings):
    metric: Literal[
        "euclidean", "manhattan", "chebyshev", "minkowski", "hamming", "mahalanobis",
        "cosine", "jaccard", "tanimoto", "smc", "russell_rao", "dice",
    ] = Field("euclidean", description="From cosine on: 1 minus the similarity.")  # fmt: skip
    mahalanobis: Literal["rooted"] = Field("rooted", description="The kernel squares it itself.")
    kernel: Literal["with_2", "without_2"] = Field(
        "with_2", description="Divide d² by twice the squared width, or by the squared width."
    )

    @property
    def gaussian(self) -> Gaussian:
        raise NotImplementedError

    def _usual_width(self, raw: Rational) -> Rational:
        """One that suits the size of the distances; `raw` suits unscaled digits."""
        if self.metric in ("cosine", "tanimoto") or (self.wants_bits and not self.counts):
            return Fraction(2, 5)
        if self.metric in ("mahalanobis", "hamming") or self.scaling == "z_score":
            return Fraction(3, 2)
        return Fraction(2, 5) if self.scaling == "min_max" else raw

    @property
    def factor(self) -> int:
        return 2 if self.kernel == "with_2" else 1


def suited_columns(
    shape: VectorShape, settings: KernelSettings, width: int = 2
) -> tuple[Feature, ...]:
    """The features. Unless the author gave them, their unit suits the kernel's width."""
    features = shape.columns(settings, width)
    if shape.features or settings.scaling != "none" or settings.metric not in MINKOWSKI_FAMILY:
        return features
    reach = math.sqrt(float(settings.gaussian.divisor))
    if 1 <= reach <= 8:
        return features
    unit = to_rational(Fraction(10) ** math.floor(math.log10(reach)))
    if reach < 2 * unit:
        unit = to_rational(Fraction(unit) / 2)
    return (Feature(max=9 * unit, step=unit, trend="any"),) * len(features)


def _over(divisor: Number) -> Kernel:
    return lambda squared: exp(-divide(squared, divisor))


@step()
def kernel(settings: Any) -> Kernel:
    """For any settings that have a `gaussian`."""
    return _over(settings.gaussian.divisor)


kernel.mistake(
    "factor_two_left_out",
    "Check the kernel: it divides d² by twice the square of the width.",
    when=lambda data, s: not s.gaussian.is_gamma and s.gaussian.factor == 2,
)(lambda settings: _over(divide(settings.gaussian.divisor, 2)))
kernel.mistake(
    "factor_two_added",
    "Check the kernel: here it divides d² by the square of the width, with no factor 2.",
    when=lambda data, s: not s.gaussian.is_gamma and s.gaussian.factor == 1,
)(lambda settings: _over(2 * settings.gaussian.divisor))


def _shows_unsquared_width(data: object, settings: Any) -> bool:
    # At these widths it gives the right kernel, or the same as a wrong factor 2.
    own: Gaussian = settings.gaussian
    return not own.is_gamma and own.size != 1 and 2 * own.size != own.factor**2


kernel.mistake(
    "width_not_squared", "You did not square the kernel's width.", when=_shows_unsquared_width
)(lambda settings: _over(settings.gaussian.factor * settings.gaussian.size))
kernel.mistake(
    "divided_by_gamma",
    "You divided the squared distance by γ. Multiply by it.",
    when=lambda data, s: s.gaussian.is_gamma and s.gaussian.size != 1,
)(lambda settings: _over(settings.gaussian.size))
UNSQUARED = "distance_not_squared", text("You used the distance. The kernel takes its square.")
kernel.mistake(*UNSQUARED)(lambda kernel: lambda squared: kernel(sqrt(squared)))


def telling_count(weights: Iterable[Number]) -> int:
    """How many lie on the kernel's slope, where they bear on the result and show a wrong kernel."""
    return sum(1 <= 20 * weight <= 18 for weight in weights)
