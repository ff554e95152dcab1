kind: knn_classification
title: Will the student pass?
story: >
  A tutor has the records of {{ rows | length }} past students: their grade average (CGPA), their
  assessment mark and their project score. A new student, $Q$, has a CGPA of {{ query[0] }}, an
  assessment mark of {{ query[1] }} and a project score of {{ query[2] }}. Predict the result.
tags: [knn, classification]
difficulty: easy
minutes: 12
settings: {k: 3}
generate:
  rows: 8
  features:
    - {name: CGPA, min: 5, max: 9.8, step: 0.1}
    - {name: Assessment, min: 35, max: 95}
    - {name: Project, min: 3, max: 10}
  classes: [Pass, Fail]
  outcome: Result
