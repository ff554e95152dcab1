kind: locally_weighted_regression
title: A river's flow from its depth
story: >
  Surveyors have measured a river's depth, in decimetres, and its flow, in cubic metres a second,
  on several visits. Today the depth is {{ query[0] }}. Estimate the flow from a line through the
  {{ k }} most similar visits.
tags: [models, lwr, regression, kernel]
difficulty: hard
minutes: 18
settings: {k: 4, tau: 3, kernel: without_2}
generate:
  rows: 7
  features: [{name: Depth, min: 2, max: 13}]
  target: {name: Flow, min: 5, max: 60}
