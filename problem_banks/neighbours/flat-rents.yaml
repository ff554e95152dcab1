kind: knn_regression
title: Setting a rent
story: >
  A letting agent sets the monthly rent of a flat by looking at the {{ k }} most similar ones on
  the books. Floor area is in square metres, and the walk to the station in minutes. What rent
  should flat $Q$ have?
tags: [knn, regression]
difficulty: easy
minutes: 10
settings: {k: 3}
generate:
  rows: 6
  features:
    - {name: Area, min: 35, max: 65}
    - {name: Walk, min: 2, max: 25, trend: down}
  target: {name: Rent, min: 600, max: 1400, step: 10}
