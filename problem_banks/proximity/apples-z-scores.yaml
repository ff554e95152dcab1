kind: scaling
title: Grading apples
story: A packing house has measured five apples, and a sixth, $Q$, has just arrived.
settings: {scaling: z_score, deviation: {choose: [sample, population]}}
generate:
  rows: 5
  features:
    - {name: Mass (g), min: 120, max: 200, step: 5}
    - {name: Sugar (%), min: 9, max: 16}
ask: [offsets, spreads, scaled_query]
tags: [scaling, z-score]
difficulty: medium
minutes: 9
