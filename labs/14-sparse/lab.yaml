format: 1
title: Sparse matrices and graphs
parts:
  - name: csr_product
    points: 15
    todos:
      - id: 1
        hints:
          - Entry e is in column 7. Which element of x does it multiply? What does an empty row give?
          - >-
            `e` indexes `columns` and `values`, and the column indexes x. The output starts out
            holding garbage, so every row must store a result, even one with no entries.
          - >-
            Find the row, and return if there is none. Loop from starts[row] to just before
            starts[row + 1], adding values[e] * x[columns[e]] to a float. Store it after the loop.
  - name: ell_product
    points: 15
    todos:
      - id: 2
        hints:
          - There are 4 rows. At which index is slot 2 of row 1?
          - >-
            Slot 0 of every row comes first, so a row's slots are `rows` apart. A slot with column
            -1 is padding: its value means nothing, and x has no such element.
          - >-
            Find the row, and return if there is none. For each slot, the index is slot * rows +
            row. If its column is not negative, add the product. Store the sum after the loop.
  - name: long_rows_product
    points: 20
    todos:
      - id: 3
        hints:
          - A row has the entries 100 to 169. Which does lane 3 take, and which lane 20?
          - >-
            Each lane takes every 32nd entry, so in each iteration the warp loads 32 neighbouring
            entries. Some lanes may make more iterations than others, so put the shuffles after the
            loop, where all the lanes meet again.
          - >-
            The row is blockIdx.x * WARPS plus the warp's number; return if there is none. Loop from
            starts[row] + lane, in steps of WARP. Then shuffle and add at the distances 16, 8, 4, 2
            and 1. Lane 0 stores.
  - name: uneven_product
    points: 30
    timing:
      points: 15
      full_at: 1.75
      none_at: 6
      limit_at: 0.4
    todos:
      - id: 4
        hints:
          - The starts are 0, 2, 2, 5. Rows 1 and 2 both start at 2. Which of them holds entry 2?
          - >-
            It is the last row that starts at or before the entry, since the others that start there
            are empty. Do a binary search with two bounds: a row that starts at or before the entry,
            and one that starts after it.
          - >-
            Start with low = 0 and high = rows. While they are more than 1 apart, look at the start
            of the middle row. If it is at most e, that row becomes low, and otherwise high. Return
            low.
      - id: 5
        hints:
          - >-
            A thread's run has the last 3 entries of a row, and 5 of the next. Who else adds to
            those two rows?
          - >-
            Other threads may add to the same rows, so use atomicAdd. Call it once for each row that
            the run touches, and not one for each entry. Several empty rows may lie between two
            entries.
          - >-
            The run starts at the thread's index times RUN, and ends RUN later or at `entries`. Find
            its first row. While entries are left: add up the products until the row or the run
            ends, atomicAdd the sum to y[row], and go on to the next row.
      - id: 6
        hints:
          - What does y hold before the first atomicAdd? Who stores an empty row's 0?
          - >-
            Threads only add, so y must start at 0, and a float whose bytes are all 0 is 0. A launch
            with no blocks is an error.
          - >-
            Clear y with cudaMemset. Return on an error, or if there are no entries. Launch blocks
            of THREADS, each of which covers THREADS * RUN entries.
    speed_hints:
      - The longest row has 163,835 entries. How many of them does your busiest thread add up?
      - >-
        A kernel lasts as long as its slowest thread, even if all the others have ended. At the
        other extreme, a search or an atomic for each entry costs more than the entry itself.
      - >-
        Give each thread about 8 consecutive entries, whichever rows they are in. Search once, add
        up in a local variable, and make one atomicAdd for each row that the thread touches.
  - name: breadth_first
    points: 20
    todos:
      - id: 7
        hints:
          - Two nodes of the frontier have an edge to the same new node. How often may it be listed?
          - >-
            Only once, or else the list could overflow. Testing a parent and then storing it is a
            race, but atomicCAS does both in one step, and returns what was there. atomicAdd on the
            list's size returns a free index in the list.
          - >-
            Return if the thread's index is not below `size`. For each edge of frontier[index], try
            to swap the target's parent from UNREACHED to this node. If that returns UNREACHED, take
            a place in `next`, and store the target there.
      - id: 8
        hints:
          - >-
            How does the host know how many threads the next level needs, or that there is no next
            level?
          - >-
            The host copies the counter back after each launch, and that copy waits for the kernel.
            The list that one level fills is the one that the next reads, so swap the two pointers
            after each level.
          - >-
            Put two lists of `nodes` ints and a counter in `work`. Launch begin_kernel, with a
            thread for each node. Start with a size of 1. While the size is not 0: clear the
            counter, launch advance_kernel, copy the counter to the size, and swap the lists.
