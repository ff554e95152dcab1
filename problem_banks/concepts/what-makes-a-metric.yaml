kind: choice
title: What makes a metric?
story: >-
  A metric $d$ is never negative, is 0 exactly between an object and itself, is symmetric, and obeys
  the triangle inequality.
tags: [concept, metrics, axioms]
difficulty: hard
minutes: 4
right: several
true:
  - statement: If $d(a, b) = 3$ and $d(b, c) = 4$, a metric can give $d(a, c) = 7$.
    reason: The triangle inequality allows equality, as when b lies between a and c on a line.
  - statement: Squared Euclidean distance breaks the triangle inequality.
    reason: For the points 0, 1 and 2 on a line it gives 4, which is more than 1 + 1.
  - statement: Driving distance in a town with one-way streets can break symmetry.
    reason: The way back may be longer than the way there.
  - statement: One minus cosine similarity can be 0 for two different vectors.
    reason: The vectors (1, 1) and (2, 2) point the same way, so it is not a metric.
  - statement: Hamming distance is a metric on strings of one length.
    reason: Wherever a and c differ, b differs from at least one of them. The other rules are plain.
  - statement: Doubling every distance of a metric gives another metric.
    reason: All four rules survive multiplying by a positive number.
  - statement: Giving 0 to equal objects and 1 to all other pairs makes a metric.
    reason: It meets all four rules, and is called the discrete metric.
  - statement: Minkowski distance is a metric for every $p \ge 1$.
    reason: The triangle inequality holds from p = 1 upwards, and the other rules for any p.
false:
  - statement: If $d(a, b) = 2$ and $d(b, c) = 3$, a metric can give $d(a, c) = 6$.
    reason: The direct distance cannot be more than 2 + 3.
  - statement: If $d(a, b) = 9$ and $d(b, c) = 2$, a metric can give $d(a, c) = 5$.
    reason: Going from a to b through c would then take 5 + 2, which is less than 9.
  - statement: The signed difference $a - b$ is a metric on numbers.
    reason: It can be negative, and it is not symmetric.
  - statement: Minkowski distance with $p = 0.5$ is a metric in the plane.
    reason: From (0, 0) to (1, 1) it gives 4, but going through (1, 0) takes 1 + 1.
  - statement: A metric can put two different objects at distance 0.
    reason: The distance is 0 only between an object and itself.
  - statement: Every value of a metric lies between 0 and 1.
    reason: No rule sets an upper limit. Euclidean distance has none.
  - statement: k-NN cannot run unless its distance obeys all four rules.
    reason: It needs only to rank the rows, and is often run with cosine similarity.
  - statement: Cosine similarity is itself a metric.
    reason: It is 1 between a vector and itself, and it can be negative.
