format: 1
title: A lab for the grader's own tests
parts:
  - name: twice
    points: 60
    timing: {points: 20}
  - name: round_trip
    points: 40
    habits: {no-leak: 2, errors-returned: 3}
