kind: distance
title: Minkowski distance of order 3
story: Two samples, $a$ and $b$, have each been measured in three ways.
settings: {metric: minkowski, p: 3}
data: {a: [2, 5, 8], b: [3, 1, 6]}
tags: [distance, minkowski, lecture]
difficulty: easy
minutes: 3
