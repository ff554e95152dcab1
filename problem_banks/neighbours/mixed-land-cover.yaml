kind: fuzzy_knn
title: Mixed pixels
story: >
  A satellite pixel can be part forest and part grass. Surveyors have estimated the shares for
  some pixels, whose brightness is known in two bands. Estimate the shares in pixel $Q$.
tags: [fuzzy, classification]
difficulty: hard
minutes: 18
settings: {k: 3, m: {choose: [2, 3]}}
generate:
  graded: true
  rows: 6
  features:
    - {name: Red, min: 2, max: 12, trend: down}
    - {name: Infrared, min: 25, max: 38, trend: down}
  classes: [Forest, Grass]
