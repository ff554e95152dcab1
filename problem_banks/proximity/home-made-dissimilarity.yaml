kind: metric_axioms
title: A home-made dissimilarity
story: >-
  A music service has its own score $d$ for how unlike two songs are. Its search index works
  only if $d$ is a metric. Here are the scores for four different songs.
tags: [distance, axioms]
difficulty: medium
minutes: 5
