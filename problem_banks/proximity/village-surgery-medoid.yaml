kind: exemplars
title: Where to put the surgery
story: >-
  Five villages will share a surgery, which must be in one of them. Their map positions are in
  kilometres.
generate:
  case: medoid_not_nearest_centroid
  features:
    - {name: East, min: 0, max: 10}
    - {name: North, min: 0, max: 10}
ask: {centroid: {marks: 1}, matrix: {marks: 2}, totals: {marks: 1}, medoid: {marks: 1}}
tags: [exemplars, centroid, medoid]
difficulty: hard
minutes: 12
