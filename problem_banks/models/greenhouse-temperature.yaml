kind: rbf_network
title: Warm spots in a greenhouse
story: >
  A network models the temperature in a greenhouse, in °C. It has one hidden unit at each heater,
  and its bias is the temperature far from them all. Positions are in metres. How warm is the
  seed tray at $Q$?
tags: [models, rbf, kernel]
difficulty: easy
minutes: 8
settings: {sigma: {choose: [2, 3]}}
generate:
  centres: 3
  features: [{name: Along, min: 0, max: 12}, {name: Across, min: 0, max: 6}]
  weights: {min: 2, max: 8}
  bias: {min: 8, max: 14}
ask: [squared_distances, activations, output]
