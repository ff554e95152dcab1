kind: classifier_metrics
title: A screening test
story: >
  A clinic tried a quick test on patients whose true condition was later confirmed in the
  laboratory. How good is the test?
tags: [metrics, classification]
difficulty: easy
minutes: 8
settings: {positive: Ill}
generate: {rows: 120, classes: [Ill, Well]}
