kind: distance
title: Gantry crane
story: >-
  A crane carries a load from $a$ to $b$. Its three motors run together at the same speed, so
  the longest of the three moves sets the time taken. Positions are in metres.
settings: {metric: chebyshev}
generate:
  features:
    - {name: Rail, min: 0, max: 18}
    - {name: Trolley, min: 0, max: 15}
    - {name: Hoist, min: 0, max: 12}
tags: [distance, chebyshev]
difficulty: easy
minutes: 2
