kind: distance
title: Two points in the plane
story: A surveyor has marked two pegs, $a$ and $b$, on level ground.
data: {a: [2, 3], b: [5, 7]}
tags: [distance, euclidean, lecture]
difficulty: easy
minutes: 1
