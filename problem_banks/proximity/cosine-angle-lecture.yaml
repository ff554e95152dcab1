kind: similarity
title: The angle between two documents
story: The vectors $a$ and $b$ count three terms in a long document and in a short one.
data: {a: [4, 5, 6], b: [2, 1, 2]}
tags: [similarity, cosine, lecture]
difficulty: easy
minutes: 3
