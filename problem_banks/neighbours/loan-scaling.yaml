kind: knn_classification
title: A loan decision
story: >
  A credit union lists the age and monthly income of past borrowers, and whether they repaid on
  time. The two features are in very different units. Predict what applicant $Q$ will do.
tags: [knn, classification, scaling]
difficulty: medium
minutes: 16
settings: {k: 3, scaling: min_max}
generate:
  case: scaling_flips_label
  rows: 6
  features:
    - {name: Age, min: 20, max: 60, step: 2}
    - {name: Income, min: 1500, max: 5500, step: 100}
  classes: [Repaid, Late]
  outcome: Outcome
ask: [scaled_query, distances, neighbours, label]
