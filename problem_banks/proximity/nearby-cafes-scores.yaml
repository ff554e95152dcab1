kind: similarity_transform
title: Nearby cafés
story: A map app scores five cafés by how many metres away they are.
settings: {transform: min_max}
generate:
  rows: 5
  distance: {min: 100, max: 900, step: 50}
tags: [similarity, transform]
difficulty: easy
minutes: 4
