kind: distance
title: City blocks
story: A taxi drives from junction $a$ to junction $b$ on a square grid of streets.
settings: {metric: manhattan}
data: {a: [1, 1], b: [4, 5]}
tags: [distance, manhattan, lecture]
difficulty: easy
minutes: 1
