kind: radius_neighbours
title: Noise a few blocks away
story: >
  A city with a square street grid has noise meters at some of its crossings. Estimate the level,
  in decibels, at crossing $Q$ from the meters within a walk of {{ radius }} blocks.
tags: [radius, regression, manhattan]
difficulty: easy
minutes: 8
settings: {radius: {choose: [4, 5]}, metric: manhattan}
generate:
  rows: 7
  features:
    - {name: Avenue, min: 1, max: 9, trend: any}
    - {name: Street, min: 1, max: 9, trend: any}
  target: {name: Noise, min: 45, max: 80}
