kind: nearest_centroid
title: Running or walking?
story: >
  A fitness band has too little memory for k-NN, so it keeps one centroid per activity. It
  measures steps per ten seconds and bounce in centimetres. What is the wearer doing in recording
  $Q$?
tags: [centroid, classification]
difficulty: medium
minutes: 9
generate:
  case: nearest_row_disagrees
  rows: 7
  features:
    - {name: Steps, min: 16, max: 30}
    - {name: Bounce, min: 2, max: 12}
  classes: [Running, Walking]
  outcome: Activity
