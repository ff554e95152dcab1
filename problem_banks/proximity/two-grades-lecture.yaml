kind: attribute_proximity
title: Two pay grades
story: A firm has only two pay grades, which it happens to call 5 and 10. Compare two employees.
data:
  features:
    - {name: Grade, type: ordinal, levels: [5, 10]}
  rows: [[5], [10]]
ask: [matrix, similarities]
tags: [similarity, ordinal, lecture]
difficulty: easy
minutes: 2
