kind: fuzzy_knn
title: Between three clusters
story: >
  Eighteen points form three tight clusters, and $Q$ lies in none of them. Say how far it belongs
  to each.
tags: [fuzzy, classification, lecture]
difficulty: hard
minutes: 20
settings: {k: 5, m: 2}
data:
  rows: [[0.8, 0.8], [1, 1], [1.2, 0.8], [0.8, 1.2], [1.2, 1.2], [4, 3], [3.8, 2.8], [4.2, 2.8],
         [3.8, 3.2], [4.2, 3.2], [4.4, 2.8], [4.4, 3.2], [3.2, 0.4], [3.2, 0.7], [3.8, 0.5],
         [3.5, 1], [4, 1], [4, 0.7]]
  labels: [1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3]
  query: [3, 2]
ask: [neighbours, memberships, label]
