kind: set_similarity
title: Near-duplicate reviews
story: A booking site looks for copied reviews by comparing the words that they use.
generate:
  phrases:
    - [The room, The flat, Our room]
    - [was clean, was quiet, was very clean, felt bright]
    - [and the, but the]
    - [breakfast, view, garden]
    - [was lovely., was very good., was small., looked lovely.]
tags: [similarity, sets, text, jaccard, dice]
difficulty: easy
minutes: 5
