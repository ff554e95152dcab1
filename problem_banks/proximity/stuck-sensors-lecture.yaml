kind: similarity
title: Two sensors
story: Sensors $a$ and $b$ were read at the same four times.
settings: {measure: pearson}
data: {a: [1, 1, 1, 1], b: [2, 2, 2, 2]}
tags: [similarity, pearson, lecture]
difficulty: medium
minutes: 2
