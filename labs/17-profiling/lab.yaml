format: 1
title: Finding the bottleneck
parts:
  - name: edges
    points: 18
    timing:
      points: 14
      full_at: 1.4
      none_at: 3
      limit_at: 0.77
    todos:
      - id: 1
        hints:
          - On the page from `grader show`, how many sectors does one warp's store take? How many would 32 floats fill?
          - >-
            The lanes of a warp differ in threadIdx.x. Memory serves them best when they use
            neighbouring elements, and in a picture those lie along a row.
          - >-
            Copy the slow kernel, and let x give the column and y the row. Then swap the two sizes of
            the grid to match.
    speed_hints:
      - Which pixels do the 32 lanes of one warp store?
      - A warp that runs down a column takes a sector for each lane, and uses an eighth of it.
      - Let threadIdx.x run along a row, in blocks that are at least 32 wide and have 128 threads or more.
  - name: gelu
    points: 18
    timing:
      points: 14
      full_at: 1.4
      none_at: 3
      limit_at: 0.8
    todos:
      - id: 2
        hints:
          - How many instructions does the profile give the line that stores? What is the type of `0.5`?
          - >-
            A literal with no `f` is a double, and so is whatever it is multiplied by. `pow` works
            for any exponent, by way of a logarithm, which is far more work than a cube needs.
          - >-
            Copy the slow kernel. Put an `f` after each literal, write the cube as two
            multiplications, and call `tanhf`.
    speed_hints:
      - Is any arithmetic still in doubles? Look for `.f64` in the PTX on the page from `grader show`.
      - One literal with no `f` is enough to make the rest of its expression double. `powf` is slow too.
      - Keep everything in floats, cube by multiplying, and give each element a thread.
  - name: column_totals
    points: 18
    timing:
      points: 14
      full_at: 2
      none_at: 8
      limit_at: 0.84
    todos:
      - id: 3
        hints:
          - The loads are coalesced, and there is little arithmetic. How many of the GPU's 132 SMs have a block?
          - >-
            Memory is fast only when many thousands of loads are in flight at once. So split the
            rows among blocks too. Several threads then each compute a part of one column's total.
          - >-
            Clear `totals`. Give each block a band of about 128 rows, with a thread for each column.
            A thread adds up its part of the band in a local variable, and makes one atomicAdd.
    speed_hints:
      - How many threads do you launch, and how many atomics do they make in all?
      - >-
        Too few threads leave the memory idle. An atomic for each element makes threads queue for the
        same 64 cells.
      - Launch a few thousand blocks, and let each thread add up about 128 rows before its one atomicAdd.
  - name: record_steps
    points: 18
    todos:
      - id: 4
        hints:
          - >-
            Into which stream does a launch go if it names none? Is that the stream that you are
            capturing?
          - >-
            While a stream is being captured, its launches are recorded and not run. The default
            stream cannot be captured, so you cannot call slow_steps: each launch must name your stream.
          - >-
            Create a stream and begin its capture. Make the two launches for each pair of steps, with
            the stream as their fourth setting. End the capture, instantiate the graph into
            `runnable`, and destroy the graph and the stream.
  - name: steps_together
    points: 14
    todos:
      - id: 5
        kinds: [barrier-divergence]
        hints:
          - Thread 255 of block 0 needs a cell that block 1 writes. What makes it wait for that?
          - >-
            __syncthreads() waits for one block, and grid.sync() for all blocks. Every thread must
            reach each grid.sync(), so none may return early, even if it has no cell.
          - >-
            For each step: read from `cells` and write to `spare` if the step is even, and the other
            way if it is odd. Cover the cells with a grid-stride loop that calls next_value. After
            that loop, call grid.sync().
      - id: 6
        kinds: [invalid-launch]
        hints:
          - >-
            A block that waits at grid.sync() stays on its SM. What happens to a block that is still
            waiting for room on an SM?
          - >-
            That block would never start, so CUDA refuses such a grid. One block for each SM always
            fits. The arguments go in an array of pointers, one to each variable.
          - >-
            Get the number of SMs with cudaDeviceGetAttribute. Use that many blocks, or fewer if they
            cover n. Pass cudaLaunchCooperativeKernel the addresses of cells, spare, n and steps.
  - name: scramble_on_two
    points: 14
    habits:
      no-leak: 2
    todos:
      - id: 7
        kinds: [wrong-device]
        hints:
          - The host waits in cudaMemcpy for the first GPU's results. What is the second GPU doing meanwhile?
          - >-
            It is idle, unless its work has been queued already. cudaMemcpyAsync and launches return
            at once. Each call goes to the GPU that cudaSetDevice last named.
          - >-
            Write two loops over the GPUs. In the first: set the device, allocate, and queue the
            upload, the kernel and the download of its half. In the second: set the device, wait,
            and free. If n is odd, one half is longer.
