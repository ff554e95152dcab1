kind: exemplars
title: Two kinds of mean
story: A colony of bacteria covered 4 mm² on Monday and 100 mm² on Friday.
data:
  features: [Area]
  rows: [[4], [100]]
ask: [centroid, geometric_mean]
tags: [exemplars, centroid, lecture]
difficulty: easy
minutes: 2
