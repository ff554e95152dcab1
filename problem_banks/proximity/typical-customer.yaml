kind: exemplars
title: A typical customer
story: A bookshop wants one profile to stand for a group of five customers.
settings: {metric: manhattan}
generate:
  features:
    - {name: Visits, min: 1, max: 12}
    - {name: Books bought, min: 1, max: 15}
tags: [exemplars, centroid, medoid]
difficulty: medium
minutes: 10
