kind: knn_classification
title: A split vote
story: >
  Asha scores films from 0 to 9 for action and for humour, and notes whether she would watch them
  again. With an even $k$ the vote can split. What will she make of film $Q$?
tags: [knn, classification, ties]
difficulty: medium
minutes: 10
settings: {k: 4, vote_ties: nearest}
generate:
  case: tied_vote
  features:
    - {name: Action, min: 0, max: 9, trend: any}
    - {name: Humour, min: 0, max: 9}
  classes: [Again, Never]
  outcome: Verdict
