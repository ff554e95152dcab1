kind: nearest_centroid
title: Three varieties of wheat
story: >
  A seed merchant measures kernels in tenths of a millimetre, and wants to store just one typical
  kernel for each variety. Which variety is kernel $Q$?
tags: [centroid, classification]
difficulty: easy
minutes: 10
generate:
  case: whole_centroids
  rows: 9
  features:
    - {name: Length, min: 50, max: 70}
    - {name: Width, min: 26, max: 40}
  classes: [Durum, Spelt, Emmer]
  centres: {Durum: [66, 30], Spelt: [61, 37], Emmer: [53, 30]}
  outcome: Variety
