kind: choice
title: Which measure suits the data?
story: A nearest-neighbour method is only as good as its idea of “near”.
tags: [concept, metrics]
difficulty: medium
minutes: 3
true:
  - statement: Cosine similarity suits word counts when a document's length should not matter.
    reason: It compares directions, so doubling every count changes nothing.
  - statement: Jaccard suits shopping baskets, where most products are in neither basket.
    reason: It leaves out the 0-0 pairs, which would make all baskets look alike.
  - statement: Hamming distance suits two codes of the same length.
    reason: It counts the positions at which they differ.
  - statement: Mahalanobis distance allows for features that are correlated.
    reason: The inverse covariance discounts differences along which the data vary a lot.
  - statement: Chebyshev distance suits a check on the single worst difference.
    reason: It is the largest absolute difference over the features.
  - statement: Manhattan distance suits travel along a square grid of streets.
    reason: It adds the distances covered along each axis.
  - statement: Pearson correlation suits ratings when some people always score higher.
    reason: It subtracts each person's mean rating before comparing.
  - statement: Simple matching suits yes-or-no features when both answers matter equally.
    reason: It counts 0-0 and 1-1 agreements alike.
false:
  - statement: Euclidean distance suits eye colours that are coded as 1, 2 and 3.
    reason: The codes invent an order and a spacing that colours do not have.
  - statement: Cosine similarity tells a vector apart from one twice as long in the same direction.
    reason: The angle between them is 0, so their similarity is 1.
  - statement: Jaccard counts a product missing from both baskets as a match.
    reason: It ignores shared absences. Simple matching counts them.
  - statement: Hamming distance shows how far apart two unequal numbers are.
    reason: It records only whether they differ, not by how much.
  - statement: Chebyshev distance adds up the differences in all the features.
    reason: That is Manhattan distance. Chebyshev keeps only the largest difference.
  - statement: All metrics agree on which row is nearest to a query.
    reason: From (0, 0), the point (3, 3) is nearer than (5, 0) by Euclidean but not by Manhattan.
  - statement: Manhattan distance can be shorter than Euclidean distance.
    reason: A path along the axes is never shorter than the straight line.
  - statement: Mahalanobis distance works even when one feature is an exact copy of another.
    reason: The covariance matrix is then singular, so it has no inverse.
  - statement: A Pearson correlation of 0 shows that two features are unrelated.
    reason: It rules out only a linear relation. They may still follow a curve.
