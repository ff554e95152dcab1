kind: locally_weighted_regression
title: Ice creams by the weather
story: >
  A seaside kiosk has noted the noon temperature, in °C, and the ice creams it sold on
  {{ rows | length }} Saturdays. Tomorrow should reach {{ query[0] }} °C. Estimate its sales, giving
  the most weight to the most similar days.
tags: [models, lwr, regression, kernel]
difficulty: easy
minutes: 8
settings: {model: mean, tau: {choose: [3, 4]}}
generate:
  rows: 5
  features: [{name: Temperature, min: 16, max: 28}]
  target: {name: Sales, min: 40, max: 200, step: 5}
ask: [weights, prediction]
