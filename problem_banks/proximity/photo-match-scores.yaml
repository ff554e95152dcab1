kind: similarity_transform
title: Match scores for photographs
story: >-
  An image search has found how far four photographs are from a query. It shows users a score
  from 0 to 1 instead.
settings: {transform: {choose: [reciprocal, exponential]}}
generate:
  distance: {min: 0.1, max: 3, step: 0.1}
tags: [similarity, transform]
difficulty: easy
minutes: 3
