kind: distance_matrix
title: Couriers and parcels
story: Three couriers, $P$, and two parcels, $Q$, are at junctions on a square grid of streets.
settings: {metric: manhattan}
generate:
  rows: 3
  others: 2
  features: [Avenue, Street]
marks: 3
tags: [distance, matrix, manhattan]
difficulty: easy
minutes: 5
