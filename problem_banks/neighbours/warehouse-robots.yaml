kind: kd_tree
title: Calling a warehouse robot
story: >
  Robots move only along the aisles and bays of a warehouse. The controller keeps the idle ones
  in a k-d tree, and must send the nearest to shelf $Q$.
tags: [kd-tree, search, manhattan]
difficulty: medium
minutes: 12
settings: {metric: manhattan, median: lower}
generate:
  rows: 6
  features:
    - {name: Aisle, min: 1, max: 15}
    - {name: Bay, min: 1, max: 15}
