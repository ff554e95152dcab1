kind: locally_weighted_regression
title: Yield against fertiliser
story: >
  A grower feeds trial beds different doses of fertiliser, in handfuls, and weighs each bed's
  tomatoes in kilograms. The response is curved, so one straight line may mislead. Compare its
  estimate for {{ query[0] }} handfuls with that of a local line.
tags: [models, lwr, regression]
difficulty: hard
minutes: 25
settings: {tau: 2.5}
generate:
  case: local_differs_from_global
  rows: 5
  features: [{name: Dose, min: 1, max: 9}]
  target: {name: Yield, min: 8, max: 40}
ask: [global_prediction, weights, coefficients, prediction]
