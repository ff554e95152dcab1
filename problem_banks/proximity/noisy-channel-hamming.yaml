kind: distance
title: Noisy channel
story: The byte $a$ was sent over a radio link, and $b$ arrived.
settings: {metric: hamming}
tags: [distance, hamming]
difficulty: easy
minutes: 2
