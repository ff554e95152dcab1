kind: distance
title: Drone delivery
story: >-
  A drone flies in a straight line from the depot $a$ to a customer $b$. Their positions are
  in kilometres east and north of the town hall.
generate:
  features:
    - {name: East, min: -8, max: 8}
    - {name: North, min: -8, max: 8}
tags: [distance, euclidean]
difficulty: easy
minutes: 2
