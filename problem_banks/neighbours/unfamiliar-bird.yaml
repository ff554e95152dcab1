kind: radius_neighbours
title: An unfamiliar bird
story: >
  A ringing station identifies small birds by wing and tail length in millimetres. It trusts only
  recorded birds that are within {{ radius }} mm of the new one, $Q$.
tags: [radius, classification]
difficulty: medium
minutes: 8
settings: {radius: 3}
generate:
  case: no_neighbours
  rows: 6
  features:
    - {name: Wing, min: 55, max: 72}
    - {name: Tail, min: 42, max: 56}
  classes: [Willow warbler, Chiffchaff]
  outcome: Species
ask: {distances: 4, neighbours: 0.5, label: 0.5}
