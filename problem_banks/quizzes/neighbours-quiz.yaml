title: Nearest neighbours
instructions: Answer every question and show your working. You may use a calculator.
tags: [neighbours, knn]
minutes: 75
problems:
  - tissue-quality
  - rain-gauges
  - {pick: 1, from: [orchard-blight, street-noise]}
  - {pick: 1, from: [wheat-varieties, runners-and-walkers]}
  - revision-hours
  - nearest-charger
