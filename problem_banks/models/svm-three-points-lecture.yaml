kind: svm
title: The widest street between three points
story: >
  Two points belong to one class and a third to the other. Find the line that separates them with
  the most room to spare. The data are from Li Hang, *Statistical Learning Methods*.
tags: [models, svm, classification, lecture]
difficulty: easy
minutes: 10
data: {rows: [[3, 3], [4, 3], [1, 1]], labels: [1, 1, -1]}
