kind: attribute_proximity
title: Flats to rent
story: A letting agent wants to suggest flats like the one that a client has just viewed.
generate:
  case: shared_absence
  features:
    - {name: District, type: nominal, levels: [Harbour, Old Town, Parkside]}
    - {name: Condition, type: ordinal, levels: [poor, fair, good, new]}
    - {name: Rent, type: numeric, min: 600, max: 1400, step: 50}
    - {name: Balcony, type: asymmetric}
tags: [similarity, mixed-attributes, ordinal]
difficulty: medium
minutes: 8
