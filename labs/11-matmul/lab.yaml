format: 1
title: Matrix multiplication
parts:
  - name: matmul_plain
    points: 15
    todos:
      - id: 1
        hints:
          - How long is a row of `a`? Of `b`? Of `c`?
          - >-
            In a row-major matrix, an element's index is its row times the length of a row, plus its
            column. The grid has x along the rows of `c`, so that a warp's accesses to `b` and `c`
            are coalesced.
          - >-
            Find the row from the y axis and the column from the x axis, and return if either is
            outside `c`. Add the k products in a local variable, and store it once, even when k is
            0.
  - name: matmul_tiled
    points: 20
    todos:
      - id: 2
        hints:
          - Which values of `a` and `b` does a whole block need for its first SIDE terms?
          - >-
            In each step, the tile of `a` moves right and the tile of `b` moves down. Each thread
            fills one cell of each, even a thread that has no element of `c`. The tiles are
            refilled, so each step needs two barriers.
          - >-
            In each step, fill your two cells with `element`: threadIdx.x picks the column in both.
            Barrier. Add the products of your row of one tile and your column of the other. Barrier.
            After the last step, store the sum if it lies inside `c`.
  - name: matmul_patches
    points: 20
    todos:
      - id: 3
        hints:
          - For one p, how many different values of `a` and `b` do a patch's 16 products use?
          - >-
            Elements in one row of a patch share their value of `a`, and those in one column their
            value of `b`. A small local array lives in registers if every loop that indexes it has a
            fixed length. It holds garbage until you clear it.
          - >-
            The patch's first row is blockIdx.y * SPAN + threadIdx.y, and each of its other rows is
            SIDE further down. Find its columns in the same way, with x. Make p the outer loop.
            Inside it, fill two arrays of PATCH values with `element`, and then add each pair's
            product to its sum.
      - id: 4
        hints:
          - If a patch's first element lies inside `c`, must its last?
          - >-
            At the right and bottom edges a patch is partly outside, so one guard for the whole
            thread will not do. The sums outside are harmless as long as they are not stored.
          - >-
            Loop over the patch's rows and columns. Work out each element's place as you did for the
            loads, and test both coordinates before you store it.
  - name: matmul
    points: 45
    timing:
      points: 30
      full_at: 1.4
      none_at: 6
      limit_at: 0.54
    todos:
      - id: 5
        hints:
          - A block now covers SPAN rows and SPAN columns. What shape are its two tiles?
          - >-
            A step still takes SIDE terms, so the tile of `a` is tall and that of `b` is wide, and
            each thread fills PATCH cells of each. The sums stay in registers through all the steps.
          - >-
            Start from tiled_kernel, and keep both its barriers. Fill the tiles in a loop, so that
            each thread fills cells that are SIDE apart. Replace the inner loop with patch_kernel's
            loop over p, but read from the tiles. End with patch_kernel's stores.
    speed_hints:
      - >-
        For each multiply-add, how many values does your kernel load from global memory, and how
        many from shared?
      - >-
        An SM can do four multiply-adds in the time that shared memory delivers one value. With
        tiles alone, each multiply-add still needs two loads, so the arithmetic mostly waits. Only
        registers are fast enough.
      - >-
        Use tiles and patches together, with at least 4 x 4 elements for each thread. Keep the
        patch's loops at fixed lengths and free of guards, and let threadIdx.x move along rows.
        `grader show` counts each line's loads and passes.
