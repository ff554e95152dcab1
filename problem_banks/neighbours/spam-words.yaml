kind: knn_classification
title: Spam by its words
story: >
  Each email is reduced to the words it contains: 1 if the word appears, 0 if not. A word that is
  missing from two emails does not make them alike. Is email $Q$ spam?
tags: [knn, classification, jaccard, binary]
difficulty: medium
minutes: 10
settings: {k: 3, metric: jaccard}
generate:
  rows: 6
  features:
    - {name: prize, max: 1}
    - {name: free, max: 1}
    - {name: click, max: 1}
    - {name: urgent, max: 1}
    - {name: agenda, max: 1, trend: down}
    - {name: report, max: 1, trend: down}
    - {name: thanks, max: 1, trend: down}
  classes: [Spam, Wanted]
  outcome: Email
