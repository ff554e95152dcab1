kind: binary_similarity
title: Ten bits, many indexes
story: Two web pages, $a$ and $b$, are checked for ten keywords.
data:
  a: [1, 0, 0, 0, 0, 0, 1, 0, 0, 0]
  b: [0, 0, 0, 0, 0, 0, 1, 0, 0, 1]
ask: [counts, smc, russell_rao, jaccard, cosine, hamming]
tags: [similarity, binary, jaccard, lecture]
difficulty: easy
minutes: 6
