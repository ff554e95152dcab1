kind: choose_k
title: Cross-validating an egg sorter
story: >
  A farm tells duck eggs from hen eggs by their mass in grams. Tune its classifier by {{ folds
  }}-fold cross-validation, and see what the training accuracy would have suggested.
tags: [choosing-k, validation, cross-validation]
difficulty: hard
minutes: 22
settings: {ks: [1, 3, 5], validation: k_fold, folds: 3}
generate:
  rows: 9
  features:
    - {name: Mass, min: 48, max: 90}
  classes: [Duck, Hen]
  outcome: Bird
ask: [errors, validation_accuracy, training_accuracy, best_k]
