kind: similarity_transform
title: Distances of very different sizes
story: These distances have no upper limit, but a similarity must lie from 0 to 1.
data: {values: [0, 1, 10, 100]}
decimals: 3
tags: [similarity, transform, lecture]
difficulty: easy
minutes: 2
