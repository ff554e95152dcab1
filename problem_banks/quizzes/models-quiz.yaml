title: Local and prototype models
instructions: >
  Answer every question. You may use a calculator. Show your working: a slip costs marks only where
  it is made.
tags: [models, lwr, lvq, som, rbf, svm]
minutes: 55
problems:
  - kiosk-sales
  - olive-grader
  - taxi-waiting-places
  - {pick: 1, from: [greenhouse-temperature, recipe-score]}
  - weld-inspection
