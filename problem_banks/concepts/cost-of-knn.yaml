kind: choice
title: What does k-NN cost?
story: >-
  A k-NN classifier stores $n$ rows of $m$ features. Brute-force search measures the distance from
  the query to each row. A k-d tree is an alternative.
tags: [concept, cost, kd-tree]
difficulty: medium
minutes: 3
true:
  - statement: Doubling $n$ roughly doubles the time of a brute-force query.
    reason: There are twice as many distances to measure.
  - statement: The distances for one brute-force query take time in proportion to $nm$.
    reason: There are n distances, and each looks at m features.
  - statement: Storing the training rows takes memory in proportion to $nm$.
    reason: Every feature of every row is kept.
  - statement: Leaving out the Euclidean square root gives the same neighbours.
    reason: Squared distances come in the same order as the distances.
  - statement: A k-d tree loses most of its advantage when $m$ is large.
    reason: Few branches can be ruled out, so the search visits nearly every row.
  - statement: A k-d tree spends time beforehand to save time on each query.
    reason: It is built once, and then lets searches skip whole regions.
  - statement: The $k$ nearest rows can be found without sorting all $n$ distances.
    reason: It is enough to keep the k best so far while going through the rows.
false:
  - statement: A brute-force query measures only $k$ distances.
    reason: It must measure all n to learn which k are the smallest.
  - statement: Doubling $k$ doubles the number of distances that brute force measures.
    reason: It measures n distances whatever k is.
  - statement: One brute-force query measures about $n^2$ distances.
    reason: It measures from the query to each row, not between pairs of rows.
  - statement: The first leaf that a k-d search reaches always holds the nearest row.
    reason: A nearer row may lie just across a splitting plane, so the search must backtrack.
  - statement: A k-d search visits about $\log n$ rows even in the worst case.
    reason: That is typical with few features. At worst it visits them all.
  - statement: A full k-d search can return a farther row than brute force does.
    reason: It skips only regions that cannot hold a nearer row, so it is exact.
  - statement: The time of a brute-force query does not depend on $m$.
    reason: Each distance takes one difference for every feature.
  - statement: Only the $k$ most recent training rows need to be stored.
    reason: Any row may be among the nearest to some query.
  - statement: Training is the slow part of brute-force k-NN.
    reason: Training only stores the rows. The work comes with each query.
