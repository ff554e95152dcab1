kind: locally_weighted_regression
title: Salary and expenditure
story: >
  Four people report their salary and their expenditure, each in its own unit. Estimate the
  expenditure of someone with a salary of {{ query[0] }}, first from one line through everybody and
  then from the people with the most similar salaries.
tags: [models, lwr, regression, lecture]
difficulty: medium
minutes: 15
settings: {tau: 2, k: 3, model: mean}
data:
  features: [Salary]
  outcome: Expenditure
  rows: [[5], [1], [2], [1]]
  targets: [25, 5, 7, 8]
  query: [2]
ask:
  # Wide enough to recognise 5.96, which comes from swapping coefficients cut to two places.
  global_prediction: {tolerance: 0.02}
  neighbours: 1
  weights: 1
  prediction: 1
