"""The metrics, and the steps that put one in force."""

from exgen.toolkit.metrics.definitions import (
    BIT_INDEXES,
    MINKOWSKI_FAMILY,
    NORMS_ADDED,
    BitCounts,
    Measure,
    MetricSettings,
    RowMetricSettings,
    measure_for,
    squared,
)
from exgen.toolkit.metrics.steps import (
    MEASURE_STEPS,
    METRIC_STEPS,
    distance_formula,
    distance_type,
    metric_conventions,
    metric_name,
    metric_rule,
    validate_metric,
    with_metric,
)

__all__ = [
    "BIT_INDEXES", "MEASURE_STEPS", "METRIC_STEPS", "MINKOWSKI_FAMILY", "NORMS_ADDED", "BitCounts",
    "Measure", "MetricSettings", "RowMetricSettings", "distance_formula", "distance_type",
    "measure_for", "metric_conventions", "metric_name", "metric_rule", "squared", "validate_metric",
    "with_metric",
]  # fmt: skip
