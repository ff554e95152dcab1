kind: distance
title: The largest gap
story: Two machines, $a$ and $b$, are only as alike as their least alike reading.
settings: {metric: chebyshev}
data: {a: [4, 7, 8], b: [6, 9, 1]}
tags: [distance, chebyshev, lecture]
difficulty: easy
minutes: 1
