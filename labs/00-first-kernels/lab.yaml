format: 1
title: First kernels
short_name: first-kernels # "Lab 00" is the handout on the toolchain
draw: cells
parts:
  - name: number_cells
    points: 10
    todos:
      - id: 1
        hints:
          - >-
            Eight threads all run this one line. What is different for each of them?
          - >-
            threadIdx.x is a thread's own number, from 0 to 7 here. You can use it wherever C takes
            an integer: as an index, and as a value.
          - >-
            Write one assignment, with no loop. Use the thread's number twice: as the index into
            `out`, and as the value to store.
  - name: add_ten
    points: 10
    todos:
      - id: 2
        hints:
          - >-
            If this were a C loop over i, what would its body be?
          - >-
            The launch takes the place of the loop: it starts a thread for each value of i. The
            kernel is only the loop's body.
          - >-
            Write one assignment that reads cell i of `in`, adds 10, and stores the sum in cell i of
            `out`.
  - name: multiply_pairs
    points: 10
    todos:
      - id: 3
        hints:
          - >-
            Which cells of `a` and `b` does thread 3 need?
          - >-
            A thread can use one index in as many arrays as it likes. A variable that a kernel
            declares belongs to one thread, so each has its own i.
          - >-
            Copy threadIdx.x into an int, as puzzle 2 does. Then store the product of the two cells
            with that index.
  - name: mirror
    points: 10
    todos:
      - id: 4
        hints:
          - >-
            With n = 8, which cell of `in` belongs in out[0]? In out[7]? What do the two indices add
            up to?
          - >-
            A thread may read any cell, and not only the one with its own number. The last cell of
            an array of n has the index n - 1.
          - >-
            Let thread i write out[i]. It reads the cell of `in` that is i places before the last
            one.
  - name: square_cells
    points: 10
    todos:
      - id: 5
        hints:
          - >-
            With n = 6 and 8 threads, which cells would threads 6 and 7 touch?
          - >-
            Every thread that is launched runs the kernel, whether or not there is a cell for it. A
            guard is an `if` that lets the spare threads do nothing.
          - >-
            Get the index. Put the read and the write together under an `if` that holds only for the
            indices 0 to n - 1.
  - name: times_table
    points: 10
    todos:
      - id: 6
        hints:
          - >-
            In a table 4 cells wide, how many cells come before the start of row 1?
          - >-
            `out` is one flat array, with the rows end to end. To reach a cell, skip all the whole
            rows above it, and then the cells to its left.
          - >-
            Get x and y from threadIdx. The cell's index is y rows of `width` cells, plus x.
            `across` is indexed by x alone, and `down` by y alone.
  - name: add_index
    points: 10
    todos:
      - id: 7
        hints:
          - >-
            Blocks have 3 threads. How many threads are in the blocks before block 2?
          - >-
            blockIdx.x is the number of this thread's block, and blockDim.x is how many threads each
            block has. The last block may reach past the end of the array.
          - >-
            The index is the number of threads in all the earlier blocks, plus threadIdx.x. Guard it
            with an `if`, as in puzzle 5. Then use it twice: to pick the cell, and as the number to
            add.
  - name: triple_all
    points: 10
    todos:
      - id: 8
        hints:
          - >-
            If three people deal out 8 cards in turn, which cards does the second person get?
          - >-
            Let each thread start at its own number, and jump over the cells that the other threads
            take. The length of that jump is called the stride.
          - >-
            Write a `for` loop that starts at threadIdx.x, goes on while the index is below n, and
            adds the number of threads each time. Triple one cell in its body.
  - name: subtract_first
    points: 10
    todos:
      - id: 9
        hints:
          - >-
            Every thread runs every line. How can a line be for one thread only?
          - >-
            A __shared__ variable exists once for the whole block, so one store is enough for all to
            see. Threads take different paths through an `if` that tests threadIdx.x.
          - >-
            Write an `if` that holds only in thread 0, and put the assignment to `first` under it.
            Leave the barrier outside the `if`, since every thread must reach it.
  - name: rotate_left
    points: 10
    todos:
      - id: 10
        hints:
          - >-
            Thread 2 reads copy[3]. How can it know that thread 3 has filled that cell already?
          - >-
            Threads run in any order. __syncthreads() holds each thread until all of the block's
            threads have reached it, so it separates writing from reading.
          - >-
            Store this thread's value in its cell of `copy`. Call __syncthreads(). Then read the
            next cell of `copy` into values[i]; `% n` turns the index n into 0.
