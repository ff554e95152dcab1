kind: classifier_metrics
title: The alarm that never rings
story: >
  A k-NN model with a very large $k$ was trained to spot faulty welds. These are its results on a
  test batch.
tags: [metrics, classification, imbalance]
difficulty: medium
minutes: 6
settings: {positive: Faulty}
generate: {case: class_never_predicted, rows: 150, classes: [Faulty, Sound]}
ask: [accuracy, precision, recall, specificity]
