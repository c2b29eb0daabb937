format: 1
title: Shared memory and stencils
parts:
  - name: unpack_rows
    points: 15
    todos:
      - id: 1
        hints:
          - Thread 3 clears column 3, and thread 90 has an entry for column 3. Which writes last?
          - >-
            Shared memory starts out holding garbage. If two threads use the same cell and either
            one writes it, a barrier must come between the two accesses. All the block's threads
            must reach that barrier.
          - >-
            There are three phases, with a barrier after each of the first two. Every thread clears
            its own column. Each of the first `entries` threads stores one scaled value in that
            entry's column. Every thread copies its own column out. Keep the barriers outside the
            `if`.
  - name: stencil_1d
    points: 35
    timing:
      points: 10
      full_at: 1.4
      none_at: 2.5
      limit_at: 0.42
    todos:
      - id: 2
        hints:
          - The tile has more cells than the block has threads. Who fills the rest?
          - >-
            An `extern __shared__` array gets its size from the launch. Cell 0 holds the element
            that is `radius` places before the block's first element. In block 0 that index is
            negative, and an unsigned type would wrap around.
          - >-
            Loop over the tile's cells, starting at threadIdx.x and stepping by blockDim.x. Cell k
            holds the element whose index is the block's first index - radius + k; keep that index
            in a signed type. Store the element, or 0 if the index is outside the array. No thread
            may return yet.
      - id: 3
        hints:
          - How does a thread know that its neighbours have filled their cells?
          - >-
            __syncthreads holds each thread until the whole block has arrived. A thread with no
            output of its own still has cells to fill, so it may return only after the barrier.
          - >-
            Put the barrier first, and the check that this thread has an output after it. This
            thread's window starts at cell threadIdx.x and is 2 * radius + 1 cells long. Sum it in a
            local variable, and store once.
      - id: 4
        hints:
          - How many cells does one block's tile have, and how many bytes is that?
          - >-
            The third launch argument is each block's dynamic shared memory, in bytes. If you leave
            it out, it is 0, and every access to the tile is out of bounds.
          - >-
            Return early for an empty array. Choose a block of a few hundred threads, and give it
            shared memory for one element for each thread, plus both halos.
    speed_hints:
      - >-
        How many values does a block load from global memory for each output that it makes?
      - >-
        A block loads its own elements and two halos, so a small block spends most of its loads on
        halo. It is also slow to let a few threads fill the tile while the others wait.
      - >-
        Use a block of a few hundred threads. Let them all share the filling, and sum only from the
        tile. `grader show` counts the loads of each line.
  - name: stencil_2d
    points: 25
    todos:
      - id: 5
        hints:
          - Which pixels are in the box around the block's top left pixel?
          - >-
            A 2D halo is a frame: four edges and four corners. When the size is known at compile
            time, a shared array can be declared with both of its dimensions.
          - >-
            Nest two loops like that of stencil_kernel: rows from threadIdx.y and columns from
            threadIdx.x, each stepping by BLOCK_SIDE. Work out which pixel belongs in the cell.
            Store it if both its coordinates are inside the image, and otherwise store 0.
      - id: 6
        hints:
          - Where in the tile is the top left corner of this thread's box?
          - >-
            Cell [0][0] holds the pixel that is BOX_RADIUS rows above and BOX_RADIUS columns left of
            the block's first pixel. So that first pixel's box starts at [0][0]. Threads outside the
            image must not return before the barrier.
          - >-
            Call __syncthreads(), and then check that both coordinates are inside the image. Sum
            five rows of five cells, starting from this thread's own y and x in the block, and store
            the result once.
  - name: diffuse_rows
    points: 25
    timing:
      points: 15
      full_at: 1.75
      none_at: 4.5
      limit_at: 0.36
    todos:
      - id: 7
        hints:
          - A fast thread starts the next step. What might its slow neighbour not have read yet?
          - >-
            A loop that reuses a tile has two hazards in each step: reading a cell before it is
            written, and overwriting a cell before it is read. Each needs a barrier, unless the
            steps alternate between two tiles.
          - >-
            Let one thread zero the two end cells. Keep this thread's value in a local variable. In
            each step: store it in cell threadIdx.x + 1, wait at a barrier, compute the new value
            from the cells on both sides, and wait at another. Store the value in `out` after the
            loop.
      - id: 8
        hints:
          - Why must a whole row belong to one block?
          - >-
            A barrier synchronises only the threads of one block, and shared memory belongs to one
            block too. Any block size from 1 to 1024 is legal.
          - >-
            Return early if there are no rows. Launch a block for each row and a thread for each
            element, with shared bytes for the row and its two zeros.
    speed_hints:
      - >-
        How often does a value travel between global and shared memory?
      - >-
        Shared memory lasts as long as its block. If you launch once for each step, or store to
        global memory in each step, the whole row is moved every time.
      - >-
        Launch once, with a block for each row and no more threads than it needs. Load the row, take
        all the steps in shared memory, and store it.
