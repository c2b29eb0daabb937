format: 1
title: A lab for the judge's own tests
parts:
  - name: probe
    points: 100
    timing: {points: 30}
