kind: distance
title: Machined parts
story: >-
  Two parts, $a$ and $b$, come off a lathe. The table shows how far each is from its drawing,
  in hundredths of a millimetre. An inspector allows for how such errors vary, alone and together.
settings: {metric: mahalanobis}
generate:
  features:
    - {name: Length error, min: -4, max: 4}
    - {name: Diameter error, min: -4, max: 4}
ask: [inverse_covariance, distance]
tags: [distance, mahalanobis]
difficulty: hard
minutes: 7
