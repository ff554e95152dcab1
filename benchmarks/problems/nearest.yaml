# The same task as r_exams/nearest.Rnw. Every fairness check is on, as it is by default.
kind: knn_classification
title: Classify a point
generate:
  classes: [A, B]
  features: [{name: x, min: 0, max: 9}, {name: y, min: 0, max: 9}]
  rows: 8
settings:
  k: 3
  metric: euclidean
ask: [distances, label]
