kind: binary_similarity
title: Mostly empty baskets
story: >-
  A shop records which of sixteen products customers $a$ and $b$ have bought. Most customers
  have not bought most products.
generate: {case: sparse}
ask: [counts, smc, jaccard, jaccard_distance, dice]
tags: [similarity, binary, jaccard, dice]
difficulty: medium
minutes: 6
