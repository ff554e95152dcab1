kind: set_similarity
title: Two slogans
story: A search engine must decide how alike two short documents are.
data:
  a: Data is the new oil of the digital economy
  b: Data is a new oil
tags: [similarity, sets, text, jaccard, lecture]
difficulty: easy
minutes: 4
