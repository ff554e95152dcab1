title: Nearest neighbours
course: Introduction to Machine Learning
instructions: Answer every question. Show your working, and write each answer in its box.
tags: [demo, knn, classification, regression]
minutes: 35
problems:
  - student-results
  - flat-rents
  - fruit-sorter
