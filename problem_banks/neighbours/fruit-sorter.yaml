kind: knn_classification
title: The fruit sorter
story: >
  A packing line tells apples from pears by their width and height in millimetres. Its single
  nearest fruit can be an odd one, so it consults {{ k }}. What is fruit $Q$?
tags: [knn, classification, manhattan]
difficulty: easy
minutes: 8
settings: {k: {choose: [3, 5]}, metric: manhattan}
generate:
  case: k_changes_winner
  features:
    - {name: Width, min: 58, max: 82}
    - {name: Height, min: 64, max: 92, trend: down}
  classes: [Apple, Pear]
  outcome: Fruit
ask: [distances, neighbours, votes, label]
