kind: knn_regression
title: A used electric bicycle
story: >
  A shop prices used electric bicycles by their age in years and the kilometres they have
  covered. Unscaled, the kilometres alone would pick the neighbours. Price bicycle $Q$.
tags: [knn, regression, scaling]
difficulty: hard
minutes: 20
settings: {k: 2, scaling: z_score}
generate:
  case: scaling_changes_neighbours
  rows: 5
  features:
    - {name: Age, min: 1, max: 8, trend: down}
    - {name: Kilometres, min: 500, max: 6000, step: 500, trend: down}
  target: {name: Price, min: 300, max: 1800, step: 50}
ask: [spreads, scaled_query, distances, neighbours, prediction]
