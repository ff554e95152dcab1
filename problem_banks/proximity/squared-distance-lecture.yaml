kind: metric_axioms
title: Is a squared distance a metric?
story: Three points lie at 0, 1 and 2 on a line, and $d$ is the square of the gap between them.
data:
  matrix: [[0, 1, 4], [1, 0, 1], [4, 1, 0]]
tags: [distance, axioms, lecture]
difficulty: easy
minutes: 3
