kind: kd_tree
title: The nearest charging point
story: >
  A route planner keeps the map positions of charging points, in kilometres, in a k-d tree. A
  driver at $Q$ asks for the nearest.
tags: [kd-tree, search]
difficulty: hard
minutes: 15
generate:
  case: must_backtrack
  rows: 7
  features:
    - {name: East, min: 0, max: 12}
    - {name: North, min: 0, max: 12}
