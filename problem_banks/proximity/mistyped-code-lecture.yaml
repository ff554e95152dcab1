kind: distance
title: A mistyped code
story: A booking code $a$ was typed in as $b$.
settings: {metric: hamming}
data: {a: ABCDE, b: AGDDF}
tags: [distance, hamming, lecture]
difficulty: easy
minutes: 1
