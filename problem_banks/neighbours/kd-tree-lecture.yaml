kind: kd_tree
title: Six points in a k-d tree
story: >
  Index six points so that the nearest to $Q$ can be found without measuring them all. (The
  points are the example in Wikipedia's article on k-d trees.)
tags: [kd-tree, search, lecture]
difficulty: medium
minutes: 12
data:
  rows: [[2, 3], [5, 4], [9, 6], [4, 7], [8, 1], [7, 2]]
  query: [2, 4.5]
