kind: lvq
title: Activities on a wristband
story: >
  A wristband has room for only one prototype of each activity. It rates the wearer's arm swing and
  pulse from 0 to 10, and learns from the sessions that the wearer names.
tags: [models, lvq, prototypes]
difficulty: hard
minutes: 18
settings: {metric: manhattan, rate: {choose: [0.2, 0.5]}}
generate:
  rows: 4
  features: [{name: Arm swing, min: 0, max: 10}, {name: Pulse, min: 0, max: 10}]
  classes: [Walking, Running, Cycling]
  centres: {Walking: [5, 2], Running: [8, 8], Cycling: [2, 7]}
  outcome: Activity
ask: {winners: 1, prototypes: 3}
