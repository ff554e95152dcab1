kind: regression_metrics
title: Four predictions
story: >
  Score a model on four test cases. (The values are the example in scikit-learn's documentation.)
tags: [metrics, regression, lecture]
difficulty: easy
minutes: 6
decimals: 3
data:
  actual: [3, -0.5, 2, 7]
  predicted: [2.5, 0, 2, 8]
