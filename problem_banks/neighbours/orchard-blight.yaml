kind: radius_neighbours
title: Blight in the orchard
story: >
  A grower has tested the trees at the positions below, in metres. Tree $Q$ has not been tested,
  so she judges it by every tested tree within {{ radius }} metres.
tags: [radius, classification]
difficulty: easy
minutes: 10
settings: {radius: 5}
generate:
  case: row_on_radius
  features:
    - {name: East, min: 0, max: 12, trend: any}
    - {name: North, min: 0, max: 12, trend: any}
  classes: [Healthy, Blighted]
  outcome: State
