kind: classifier_metrics
title: Cats, fish and hens
story: >
  A classifier was shown 25 photographs of three kinds of animal.
tags: [metrics, classification, multiclass, lecture]
difficulty: medium
minutes: 12
data:
  classes: [cat, fish, hen]
  matrix: [[4, 1, 1], [6, 2, 2], [3, 0, 6]]
