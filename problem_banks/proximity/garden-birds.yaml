kind: set_similarity
title: Garden birds
story: Two neighbours list the birds seen in their gardens, $A$ and $B$, in one morning.
generate:
  items: [robin, wren, blackbird, starling, magpie, blue tit, goldfinch, sparrow, dunnock, jay, thrush]
tags: [similarity, sets, jaccard, dice]
difficulty: easy
minutes: 4
