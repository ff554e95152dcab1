title: Evaluating a model
instructions: Answer every question and show your working. You may use a calculator.
tags: [evaluation, metrics]
minutes: 50
problems:
  - spam-filter-log
  - card-fraud
  - recycling-sorter
  - delivery-times
  - ice-cream-forecast
