format: 1
title: "@TITLE@"
parts:
  - name: render
    points: 100
    groups:
      - {name: few, points: 30}
      - {name: many, points: 40}
    timing:
      cases:
        - {name: blobs, points: 15, full_at: 1.2, none_at: 10}
        - name: specks
          steps:
            - {within: 1.2, points: 15}
            - {within: 2, points: 10}
            - {within: 4, points: 5}
    todos:
      - id: 1
        hints:
          - If a thread had a circle, what would happen where two circles overlap?
          - Blending depends on order. A thread that owns a pixel can take the circles in order by itself.
          - Start from the background. Loop over the circles, and blend each that covers the pixel. Store once, at the end.
      - id: 2
        hints:
          - How many blocks of 16 by 16 cover an image of 50 by 35?
          - Count the blocks in x and in y separately, and round each count up.
          - Make a dim3 for the block and one for the grid, and launch the kernel with the same arguments.
