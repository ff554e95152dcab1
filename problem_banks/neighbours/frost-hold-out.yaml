kind: choose_k
title: Holding out the last nights
story: >
  A gardener notes the temperature at dusk (°C), the wind (km/h) and whether frost followed. The
  last {{ held_out }} nights are kept back to choose $k$.
tags: [choosing-k, validation, hold-out]
difficulty: medium
minutes: 20
settings: {ks: [1, 3, 5], validation: hold_out, held_out: 5, metric: manhattan}
generate:
  rows: 13
  features:
    - {name: Temperature, min: 0, max: 12, trend: down}
    - {name: Wind, min: 0, max: 20, trend: down}
  classes: [Frost, Mild]
  outcome: Night
