kind: similarity
title: Taste in films
story: >-
  Viewers $a$ and $b$ have each rated a film of five sorts out of 10. Some people are more
  generous than others, so a recommender compares them by correlation.
settings: {measure: pearson}
generate:
  features:
    - {name: Comedy, min: 1, max: 10}
    - {name: Thriller, min: 1, max: 10}
    - {name: Musical, min: 1, max: 10}
    - {name: Western, min: 1, max: 10}
    - {name: Cartoon, min: 1, max: 10}
ask: [means, dot_product, similarity]
tags: [similarity, pearson]
difficulty: medium
minutes: 7
