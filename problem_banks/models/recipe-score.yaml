kind: rbf_network
title: Will the tasters like it?
story: >
  A drinks maker predicts its tasting panel's verdict from a recipe's sweetness and acidity. Each
  hidden unit sits at a recipe that was tried before, and an output above 0 means approval. Score
  the new recipe $Q$.
tags: [models, rbf, kernel]
difficulty: medium
minutes: 8
settings: {gamma: {choose: [0.1, 0.2]}}
generate:
  case: bias_flips_sign
  centres: 4
  features: [{name: Sweetness, min: 1, max: 9}, {name: Acidity, min: 1, max: 9}]
  weights: {min: -3, max: 3, step: 0.5}
  bias: {min: -2, max: 2, step: 0.5}
