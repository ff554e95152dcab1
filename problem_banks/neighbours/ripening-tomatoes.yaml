kind: fuzzy_knn
title: How ripe is the tomato?
story: >
  A sorter scores tomatoes for redness and softness. Ripeness is a matter of degree, so it
  reports a membership in each class as well as a decision. Assess tomato $Q$.
tags: [fuzzy, classification]
difficulty: medium
minutes: 14
settings: {k: 3, m: 2}
generate:
  rows: 6
  features:
    - {name: Redness, min: 0, max: 9}
    - {name: Softness, min: 0, max: 9}
  classes: [Ripe, Unripe]
  outcome: State
