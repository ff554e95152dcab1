kind: classifier_metrics
title: Grading welds
story: >
  A k-NN model with a very large $k$ was trained to grade welds. These are its results on a
  test batch.
tags: [metrics, classification, imbalance]
difficulty: medium
minutes: 6
generate: {case: class_never_predicted, rows: 150, classes: [Cracked, Porous, Sound]}
ask: [accuracy, precision, recall]
