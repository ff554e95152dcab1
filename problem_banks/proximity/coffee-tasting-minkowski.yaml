kind: distance
title: Coffee tasting
story: A roaster has scored two coffees, $a$ and $b$, from 1 to 9 on three qualities.
settings: {metric: minkowski, p: {choose: [3, 4]}}
generate:
  features:
    - {name: Acidity, min: 1, max: 9}
    - {name: Body, min: 1, max: 9}
    - {name: Sweetness, min: 1, max: 9}
tags: [distance, minkowski]
difficulty: medium
minutes: 3
