kind: distance
title: Warehouse robot
story: >-
  A robot goes from shelf $a$ to shelf $b$. It moves along one axis at a time, and never
  diagonally. Positions are in metres.
settings: {metric: manhattan}
generate:
  features:
    - {name: Along, min: 0, max: 40, step: 2}
    - {name: Across, min: 0, max: 24, step: 3}
    - {name: Height, min: 0, max: 6}
tags: [distance, manhattan]
difficulty: easy
minutes: 2
