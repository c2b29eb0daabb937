format: 1
title: Twice
parts:
  - name: twice
    points: 100
    timing: {points: 20}
    habits: {errors-returned: 5}
    todos:
      - id: 1
        hints: [Kernel question?, Kernel concept., Kernel outline.]
      - id: 2
        kinds: [wrong-output]
        hints: [Launch question?, Launch concept., Launch outline.]
    speed_hints: [Speed question?, Speed concept., Speed outline.]
