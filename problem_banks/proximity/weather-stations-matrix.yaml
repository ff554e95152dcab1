kind: distance_matrix
title: Weather stations
story: Four weather stations stand on a plain. Their map positions are in kilometres.
settings: {metric: {choose: [euclidean, manhattan]}}
generate:
  features:
    - {name: East, min: 0, max: 12}
    - {name: North, min: 0, max: 12}
marks: 3
tags: [distance, matrix]
difficulty: easy
minutes: 6
