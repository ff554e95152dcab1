kind: choice
title: Lazy or model-based?
story: >-
  A library wants to sort new books by genre. One plan is k-NN over the books it has already
  catalogued. The other is to fit a model to them once, such as a decision tree.
tags: [concept, lazy-learning]
difficulty: easy
minutes: 2
true:
  - statement: k-NN does most of its work when a query arrives.
    reason: Training only stores the rows. Distances are measured for each query.
  - statement: The tree can classify books after the training rows are deleted.
    reason: A fitted model sums up the rows, and needs only its own parameters to predict.
  - statement: k-NN can use a newly catalogued book without fitting anything again.
    reason: The book joins the stored rows and can be a neighbour at once.
  - statement: The memory that k-NN needs grows with the catalogue.
    reason: Every row is kept, since any of them may be a query's neighbour.
  - statement: k-NN bases each answer on the books that resemble the query.
    reason: It is a local method. Rows outside the k nearest have no say.
  - statement: The tree is built before anyone knows what the queries will be.
    reason: That is eager learning, in which one model serves every later query.
  - statement: k-NN can justify an answer by showing the books behind it.
    reason: The neighbours are real rows, which a person can inspect.
false:
  - statement: k-NN is called lazy because it reads only part of the catalogue.
    reason: Lazy means that it puts off generalising until a query arrives.
  - statement: k-NN spends longer on training than the tree does.
    reason: Plain k-NN only stores the rows, while the tree must search for its splits.
  - statement: k-NN can discard the catalogue once k has been chosen.
    reason: The stored rows are all that it has to predict from.
  - statement: The tree compares each query with every catalogued book.
    reason: It follows one path of tests from the root to a leaf.
  - statement: k-NN is unsupervised, since it fits no model.
    reason: It predicts from the neighbours' known labels, so it is supervised.
  - statement: k-NN makes no assumption about how genres relate to features.
    reason: It assumes that books which are close in their features tend to share a genre.
  - statement: A lazy learner leaves its user no settings to choose.
    reason: The user must choose k, the metric, the scaling and the weights.
  - statement: k-NN can separate two genres only by a straight line.
    reason: Its boundary is made of many pieces, and bends to follow the rows.
  - statement: The tree takes a new book into account as soon as it is catalogued.
    reason: A fitted tree stays as it is until it is updated or built again.
