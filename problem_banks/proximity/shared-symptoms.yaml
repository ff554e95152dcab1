kind: binary_similarity
title: Shared symptoms
story: A clinic compares a new patient $a$ with an earlier patient $b$.
generate:
  features: [Fever, Cough, Rash, Nausea, Aches, Chills, Wheeze, Thirst, Cramp, Itch, Pallor]
tags: [similarity, binary, jaccard]
difficulty: easy
minutes: 5
