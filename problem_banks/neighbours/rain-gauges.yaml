kind: knn_regression
title: Rain between the gauges
story: >
  Rain gauges stand at the map positions below, in kilometres, and show the millimetres that fell
  last night. A farm at $Q$ has no gauge. Estimate its rainfall, trusting near gauges more than
  far ones.
tags: [knn, regression, weights]
difficulty: medium
minutes: 14
settings: {k: 3, weights: {choose: [inverse, inverse_square]}}
generate:
  rows: 6
  features:
    - {name: East, min: 0, max: 9, trend: any}
    - {name: North, min: 0, max: 9, trend: any}
  target: {name: Rainfall, min: 2, max: 40}
ask: [distances, neighbours, weights, prediction]
