kind: attribute_proximity
title: Incomplete patient records
story: A clinic compares four patients, although one entry in their records has been lost.
generate:
  case: missing_value
  rows: 4
  features:
    - {name: Blood group, type: nominal, levels: [A, B, O]}
    - {name: Pain, type: ordinal, levels: [mild, moderate, severe]}
    - {name: Age, type: numeric, min: 20, max: 80, step: 5}
    - {name: Diabetic, type: asymmetric}
ask: {matrix: {marks: 3}, similarities: {marks: 1}}
tags: [similarity, mixed-attributes, missing-values]
difficulty: hard
minutes: 14
