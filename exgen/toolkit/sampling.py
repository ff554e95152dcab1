"""Drawing tables that look real: classes form clusters and targets follow the features."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from math import isqrt
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from exgen.exact import Rational
from exgen.method import (
    Coordinates,
    Draw,
    Exact,
    Model,
    Positive,
    Settings,
    Shape,
    Text,
    Unusable,
    to_rational,
)
from exgen.toolkit.checks import require_different
from exgen.toolkit.metrics import MetricSettings
from exgen.toolkit.scaling import ScalingSettings

MAX_DRAWN_ROWS = 200
_MOST_OFFSETS = 20_000
_TRIES = 30
Drawn = tuple[Rational, ...]


class Feature(Model):
    name: Text | None = None
    min: Exact = 0
    max: Exact = 9
    step: Positive = 1
    trend: Literal["up", "down", "any"] = Field(
        "up", description="Up: higher in the first class, or with the target. Any: drawn."
    )

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.min + self.step > self.max:
            raise Unusable("`max` must be at least one `step` above `min`", "widen the range")
        return self

    @property
    def steps(self) -> int:
        return (self.max - self.min) // self.step

    @property
    def signs(self) -> tuple[int, ...]:
        """Those that its trend allows a slope."""
        return {"up": (1,), "down": (-1,), "any": (1, -1)}[self.trend]

    def share(self, value: Rational) -> float:
        """How far up its range the value lies."""
        return float(value - self.min) / float(self.max - self.min)

    def at(self, share: float) -> Rational:
        """The allowed value that lies a share of the way up; beyond an end, reflected back."""
        share = 1 - abs(1 - abs(share) % 2)
        steps = self.steps
        value = self.min + self.step * min(int(share * (steps + 1)), steps)
        return value if type(value) is int else to_rational(value)


def listed_features(given: Any) -> Any:
    if isinstance(given, (int, str)) and str(given).isdigit():
        return [{"trend": "any"}] * min(int(given), 31)
    if isinstance(given, list):
        return [{"name": item} if isinstance(item, str) else item for item in given]
    return given


class VectorShape(Shape):
    features: Annotated[tuple[Feature, ...], Field(min_length=1, max_length=30)] | None = Field(
        None,
        description="A number of columns, or a list that names or describes each.",
        examples=[
            [{"name": "Length", "min": 1, "max": 9}, {"name": "Width", "max": 6, "step": 0.5}]
        ],
    )

    @field_validator("features", mode="before", json_schema_input_type=int | list[Feature | Text])
    @classmethod
    def _expand(cls, given: Any) -> Any:
        return listed_features(given)

    def columns(self, settings: Settings | None = None, width: int = 2) -> tuple[Feature, ...]:
        """The features. By default `width` digits, or what suits the metric and scaling."""
        if self.features:
            return self.features
        if isinstance(settings, MetricSettings) and settings.wants_bits:
            # Russell-Rao counts only shared 1s, so on few bits most rows tie.
            return (_BIT,) * (12 if settings.metric == "russell_rao" else 8)
        if isinstance(settings, ScalingSettings) and settings.scaling != "none":
            return (_DIGIT, _TENS, *(_DIGIT,) * width)[:width]
        return (_DIGIT,) * width

    @property
    def names(self) -> tuple[str, ...] | None:
        features = self.features or ()
        if not any(feature.name for feature in features):
            return None
        return tuple(feature.name or f"x{n}" for n, feature in enumerate(features, 1))


_DIGIT = Feature.model_construct(trend="any")
_TENS = Feature.model_construct(min=100, max=900, step=50, trend="any")
_BIT = Feature.model_construct(max=1, trend="any")


class TableShape(VectorShape):
    rows: int = Field(6, ge=1, le=MAX_DRAWN_ROWS, description="How many training rows.")


class ClassShape(TableShape):
    rows: int = Field(8, ge=2, le=MAX_DRAWN_ROWS, description="How many training rows.")
    classes: tuple[Text, ...] = Field(
        ("A", "B"), min_length=2, max_length=20, description="The names of the classes."
    )
    centres: dict[Text, Coordinates] | None = Field(
        None, description="A typical row of each class. Default: set by each feature's trend."
    )
    outcome: Text | None = Field(None, description="The heading of the class column.")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        require_different(self.classes, "a class", "classes")
        if self.rows < len(self.classes):
            raise Unusable("there are fewer rows than classes", "raise `rows`", ("rows",))
        widths = {len(centre) for centre in (self.centres or {}).values()}
        if self.centres and (
            set(self.centres) != set(self.classes) or widths != {len(self.columns())}
        ):
            remedy = "give each class one value per feature"
            raise Unusable(
                "`centres` does not match the classes and features", remedy, ("centres",)
            )
        return self


class TargetShape(TableShape):
    target: Feature = Field(
        Feature.model_construct(min=10, max=60), description="The target's name, min, max and step."
    )


def draw_point(draw: Draw, features: Sequence[Feature]) -> Drawn:
    return tuple([feature.at(draw.uniform()) for feature in features])


def draw_near(
    draw: Draw, features: Sequence[Feature], centre: Sequence[float], spread: float
) -> Drawn:
    return tuple([f.at(draw.normal(c, spread)) for f, c in zip(features, centre, strict=True)])


def fresh(taken: dict[Drawn, None], make: Callable[[], Drawn]) -> Drawn:
    """A point that differs from those taken, which it joins."""
    for _ in range(50):
        point = make()
        if point not in taken:
            taken[point] = None
            return point
    raise Unusable("the features allow too few different rows", "widen them or lower `rows`")


def draw_points(draw: Draw, features: Sequence[Feature], count: int) -> tuple[Drawn, ...]:
    """Different points, spread evenly."""
    taken: dict[Drawn, None] = {}
    return tuple(fresh(taken, lambda: draw_point(draw, features)) for _ in range(count))


def draw_differing(draw: Draw, features: Sequence[Feature], point: Drawn) -> Drawn:
    """Another point, as likely to differ in few features as in many. Two independent points
    would nearly always differ in about the same number."""
    changed = list(point)
    for index in draw.sample(range(len(point)), draw.integer(1, len(point))):
        while changed[index] == point[index]:
            changed[index] = features[index].at(draw.uniform())
    return tuple(changed)


def _centres(draw: Draw, shape: ClassShape, features: Sequence[Feature]) -> dict[str, list[float]]:
    """Each class's centre, as a share of each feature's range."""
    if shape.centres:
        return {name: list(map(Feature.share, features, at)) for name, at in shape.centres.items()}
    count = len(shape.classes)
    levels = [0.8 - 0.6 * (index + 0.1) / (count - 0.8) for index in range(count)]
    by_feature = [
        draw.shuffled(levels) if f.trend == "any" else levels[:: 1 if f.trend == "up" else -1]
        for f in features
    ]
    return {name: [column[i] for column in by_feature] for i, name in enumerate(shape.classes)}


def draw_classes(
    draw: Draw, shape: ClassShape, settings: Settings, spread: float = 0.22, query: bool = True
) -> dict[str, Any]:
    """The fields of `LabelledData`: clusters of even size, and a query between them."""
    features = shape.columns(settings)
    centres = _centres(draw, shape, features)
    classes = draw.shuffled(shape.classes)
    labels = draw.shuffled([classes[index % len(classes)] for index in range(shape.rows)])
    taken: dict[Drawn, None] = {}

    def near(centre: Sequence[float]) -> Drawn:
        return fresh(taken, lambda: draw_near(draw, features, centre, spread))

    fields: dict[str, Any] = {"features": shape.names, "labels": labels, "classes": shape.classes}
    fields |= {"rows": [near(centres[label]) for label in labels], "outcome": shape.outcome}
    if query:
        # Leaning towards the class that must win saves redraws; lying between keeps it a question.
        fields["query"] = near([0.2 + 0.6 * share for share in centres[draw.aim(shape.classes)]])
    return fields


def draw_targets(
    draw: Draw, shape: TargetShape, settings: Settings, width: int = 2
) -> dict[str, Any]:
    """The fields of `TargetData` and a query: a noisy linear trend in the features."""
    features = shape.columns(settings, width)
    query, *rows = draw_points(draw, features, shape.rows + 1)
    slopes = [draw.choice(f.signs) * (0.5 + draw.uniform()) for f in features]
    scale = sum(map(abs, slopes))

    def target(row: Drawn) -> Rational:
        shares = map(Feature.share, features, row)
        trend = sum(slope * (share - 0.5) for slope, share in zip(slopes, shares, strict=True))
        return shape.target.at(draw.normal(0.5 + 0.9 * trend / scale, 0.07))

    targets = [target(row) for row in rows]
    fields = {"features": shape.names, "rows": rows, "targets": targets, "query": query}
    return {**fields, "outcome": shape.target.name}


def lower_to_whole_mean(values: Sequence[Rational], feature: Feature) -> list[Rational]:
    """With the largest nudged down, a step at a time, until the mean is on the feature's grid."""
    lowered = list(values)
    for _ in range(sum((x - feature.min) // feature.step for x in values) % len(values)):
        lowered[lowered.index(max(lowered))] -= feature.step
    return lowered


def with_whole_mean(make: Callable[[], Drawn]) -> Drawn:
    """The first of some tries whose mean is whole, or else the last."""
    for _ in range(_TRIES):
        values = make()
        if sum(values) % len(values) == 0:
            break
    return values


@lru_cache(maxsize=16)  # every draw needs the same ones
def _whole_offsets(features: tuple[Feature, ...]) -> list[Drawn]:
    """Moves on the features' grid whose Euclidean length is a whole number."""
    reach = max(1, int(_MOST_OFFSETS ** (1 / len(features))) // 2)
    if 3 ** len(features) > 3 * _MOST_OFFSETS:
        raise Unusable("whole distances need at most 10 features", "use fewer")
    moves = [
        [f.step * n for n in range(-min(f.steps, reach), min(f.steps, reach) + 1)] for f in features
    ]
    lengths = ((move, sum(x * x for x in move)) for move in product(*moves))
    return [move for move, square in lengths if square and isqrt(int(square)) ** 2 == square]


def whole_distance_from(centre: Drawn, features: Sequence[Feature]) -> list[Drawn]:
    """The allowed points at a whole Euclidean distance from `centre`."""
    points = (
        tuple(x + dx for x, dx in zip(centre, move, strict=True))
        for move in _whole_offsets(tuple(features))
    )
    return [p for p in points if all(f.min <= x <= f.max for f, x in zip(features, p, strict=True))]
