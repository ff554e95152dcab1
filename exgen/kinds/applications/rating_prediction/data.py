"""A table of ratings, and how one is drawn."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from exgen.kinds.applications import _gap_filling as filling
from exgen.kinds.applications._gap_filling import GapToFill
from exgen.method import MAX_ROWS, Data, Draw, OnlyWith, Settings, Shape, Text, Unusable
from exgen.toolkit.checks import require_length
from exgen.toolkit.gaps import GappyPoints, GappyRow, in_common, known
from exgen.toolkit.linear import mean
from exgen.toolkit.sampling import Feature

_GAP = {"user": "names", "item": "items"}
_TRIES = 40


class RatingSettings(Settings):
    k: int = Field(2, ge=1, description="How many neighbours.")
    measure: Literal["pearson", "cosine"] = Field(
        "pearson", description="The similarity, over the ratings that both have."
    )
    by: Literal["user", "item"] = Field(
        "user", description="Whether the neighbours are similar users or similar items."
    )
    centred: bool = Field(
        True, description="Whether to average the ratings' differences from each neighbour's mean."
    )
    pearson_means: Annotated[Literal["shared", "all"], OnlyWith(measure="pearson")] = Field(
        "shared", description="Which ratings the means in Pearson's correlation are taken over."
    )


class RatingData(Data):
    names: Annotated[tuple[Text, ...], Field(max_length=MAX_ROWS)] | None = Field(
        None, description="The names of the users."
    )
    items: tuple[Text, ...] | None = Field(None, description="The names of the items.")
    ratings: GappyPoints = Field(
        description='A row for each user. A gap is `null`, `"?"`, `"-"` or `NA`.'
    )
    user: Text | None = Field(None, description="Whose rating to predict, by name or number.")
    item: Text | None = Field(None, description="Of which item, by name or number.")

    @model_validator(mode="before")
    @classmethod
    def _name_the_gap(cls, given: Any) -> Any:
        return filling.with_gap_named(given, "ratings", _GAP)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        require_length(self.names, len(self.ratings), "names", "row of `ratings`")
        require_length(self.items, len(self.ratings[0]), "items", "column of `ratings`")
        filling.require_named(self, *_GAP)
        assert self._gaps
        return self

    @cached_property
    def _gaps(self) -> dict[str, GapToFill]:
        user = filling.place(self.user or "", self.names, len(self.ratings), "user")
        item = filling.place(self.item or "", self.items, len(self.ratings[0]), "item")
        turned = tuple(zip(*self.ratings, strict=True))
        return {"user": GapToFill(self.ratings, user, item), "item": GapToFill(turned, item, user)}

    def gap(self, settings: RatingSettings) -> GapToFill:
        """In the table as the sheet prints it: the rows are what is compared."""
        return self._gaps[settings.by]


_Names = Annotated[tuple[Text, ...], Field(min_length=4, max_length=30)]
_Count = Annotated[int, Field(ge=4, le=30)]


class RatingShape(Shape):
    users: _Count | _Names = Field(5, description="How many users, or their names.")
    items: _Count | _Names = Field(5, description="How many items, or their names.")
    rating: Feature = Field(
        Feature.model_construct(min=1, max=5), description="A rating's min, max and step."
    )
    missing: int = Field(1, ge=0, description="How many of the other rows also lack a rating.")

    @field_validator("users", "items")
    @classmethod
    def _differ(cls, given: int | tuple[str, ...]) -> int | tuple[str, ...]:
        if not isinstance(given, int) and len(set(map(str.casefold, given))) < len(given):
            raise Unusable("a name is listed twice", "remove one")
        return given


def _is_pleasant(own: GappyRow, other: GappyRow, settings: RatingSettings) -> bool:
    """The ratings vary, and the means that the similarity needs are whole or halves."""
    pair = in_common(own, other)
    if min(len(set(values)) for values in pair) < 2:
        return False
    if settings.measure == "cosine":
        return True
    averaged = pair if settings.pearson_means == "shared" else (known(own), known(other))
    return all(2 * sum(values) % len(values) == 0 for values in averaged)


def draw(stream: Draw, shape: RatingShape, settings: RatingSettings) -> RatingData:
    """The rows lean towards the last one or away from it. Its last rating is the one wanted."""
    sizes = [n if isinstance(n, int) else len(n) for n in (shape.users, shape.items)]
    count, width = sizes if settings.by == "user" else sizes[::-1]
    rating, tastes = shape.rating, []
    own: list[Any] = []
    for _ in range(_TRIES):
        tastes = [stream.uniform() for _ in range(width)]
        own = [*map(rating.at, tastes[:-1]), None]
        # Its mean stays the same where another row lacks the column that holds that mean.
        if _is_pleasant(own, own, settings) and mean(own[:-1]) in own:
            break

    is_free = settings.measure == "cosine" or settings.pearson_means == "all"
    spare = [n for n, x in enumerate(own[:-1]) if is_free or x == mean(own[:-1])]

    def other(lean: float, has_gap: bool) -> list[Any]:
        row: list[Any] = []
        for _ in range(_TRIES):
            row = [rating.at(stream.normal(0.5 + lean * (t - 0.5), 0.25)) for t in tastes]
            if has_gap:
                row[stream.choice(spare or range(width - 1))] = None
            if _is_pleasant(own, row, settings):
                break
        return row

    alike = settings.k - ("negative_neighbour" in stream.cases)
    lacking = stream.sample(range(count - 1), shape.missing)
    others = (other(0.8 if n < alike else -0.4, n in lacking) for n in range(count - 1))
    rows = [*stream.shuffled(list(others)), own]
    names, items = (None if isinstance(n, int) else n for n in (shape.users, shape.items))
    return RatingData.model_validate(
        {
            "names": names,
            "items": items,
            "ratings": rows if settings.by == "user" else list(zip(*rows, strict=True)),
            "user": names[-1] if names else sizes[0],
            "item": items[-1] if items else sizes[1],
        }
    )
