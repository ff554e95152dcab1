kind: rbf_network
title: Exclusive or with two Gaussian units
story: >
  No straight line separates the inputs on which exclusive or gives 1 from those on which it gives
  0. This network is meant to manage it with two hidden units. Test it on the input {{ query }}.
tags: [models, rbf, kernel, lecture]
difficulty: easy
minutes: 6
settings: {gamma: 1}
data: {centres: [[1, 1], [0, 0]], weights: [-2.5, -2.5], bias: 2.84, query: [0, 1]}
ask: [squared_distances, activations, output]
