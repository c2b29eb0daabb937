format: 1
title: Launch configuration
parts:
  - name: saxpy
    points: 40
    timing:
      points: 12
      full_at: 1.3
      none_at: 5
      limit_at: 0.89
    todos:
      - id: 1
        hints:
          - How many blocks of 256 do 1, 256 and 257 elements need, and what does `/` give?
          - >-
            Integer division rounds down, and ceil cannot undo that afterwards: the fraction has
            already gone. The rounding up has to happen before the division.
          - >-
            Before you divide, add something to the count. It must be large enough that one leftover
            element gets another block, and small enough that an exact multiple does not.
      - id: 2
        hints:
          - How many threads are in the blocks before this one?
          - >-
            threadIdx starts again from 0 in every block. To get an index into the whole array,
            combine it with blockIdx and blockDim. The last block usually has more threads than
            there are elements left.
          - >-
            Multiply the block's number by the block's size, as a size_t, and add threadIdx.x. If
            that index is below n, update that one element of y. No loop is needed.
      - id: 3
        hints:
          - >-
            In <<<blocks, threads>>>, which of the two numbers may grow with n?
          - >-
            The number of blocks comes first, and the threads in each block second. A block holds
            at most 1024 threads, and a launch of no blocks is refused.
          - >-
            Return early for an empty array. Pick a block of a few hundred threads, and let
            blocks_for give the grid.
    speed_hints:
      - >-
        An H100 has 132 multiprocessors, and a block runs on only one. How many does your launch
        keep busy?
      - >-
        While one warp waits for memory, the GPU runs others, so it needs thousands of warps to stay
        busy. Neighbouring threads should use neighbouring elements.
      - >-
        Use blocks of a few hundred threads, and a grid that grows with n. If a thread loops, let it
        step by the size of the whole grid.
  - name: shade_image
    points: 20
    todos:
      - id: 4
        hints:
          - Which two pixels are next to each other in memory?
          - >-
            Each axis has its own threadIdx, blockIdx and blockDim, and works as the one axis of
            saxpy did. Each axis also needs its own bounds check: without one for x, a thread past
            the right edge would write in the next row.
          - >-
            Make x from the .x fields and y from the .y fields. If both are inside the image, the
            pixel's index is y rows of `width` pixels, plus x.
      - id: 5
        hints:
          - How many threads are in a block of 32 x 32? Of 64 x 64?
          - >-
            A dim3 holds up to three sizes, and those left out are 1. A block may have 1024 threads
            in all. Write `dim3 block(a, b)`; `dim3 block = (a, b)` is C's comma operator, and keeps
            only b.
          - >-
            Return early if either side is 0. Choose a block of a few hundred threads, and round
            the grid up along each axis separately: width with x, and height with y.
  - name: shade_volume
    points: 20
    todos:
      - id: 6
        hints:
          - If only 64 threads span a row of 200, which voxels should thread 5 take?
          - >-
            In a grid-stride loop a thread starts at its usual index and advances by the number of
            threads that the whole grid has along that axis. The loop's condition is also the bounds
            check.
          - >-
            For each axis, work out a first index and a stride. Nest three loops with x innermost,
            each starting again from its own first index, and shade one voxel inside.
      - id: 7
        kinds: [broken-rule]
        hints:
          - If the kernel has grid-stride loops, how small may the grid be?
          - >-
            A block's three sizes may multiply to at most 1024, and its z size is at most 64. A grid
            has a separate limit for each axis.
          - >-
            Return early for an empty volume. For each axis, take the smaller of grid_limit and
            the number of blocks that would cover it.
  - name: trimmed_means
    points: 20
    todos:
      - id: 8
        kinds: [broken-rule]
        hints:
          - How much shared memory do 256 threads need when count is 255, and how much may a block have?
          - >-
            cudaDeviceProp has warpSize, maxThreadsPerBlock and sharedMemPerBlock. The occupancy
            call takes a kernel, a block size and that block's shared bytes, and says how many such
            blocks fit on one SM together.
          - >-
            Get the device's properties. Loop over the block sizes 32, 64 and so on. Stop when the
            size, or the shared bytes that it needs, passes the device's limit. Multiply each size
            by the number of such blocks that fit on an SM, and keep the size with the largest
            product.
      - id: 9
        kinds: [out-of-bounds]
        hints:
          - The kernel's workspace has no size in its declaration. Where does it get one?
          - >-
            A launch is <<<grid, block, shared bytes, stream>>>. The third setting is the shared
            memory of one whole block, in bytes. Stream 0 is the default stream.
          - >-
            Return early if there are no sensors. One thread needs `count` floats; pass that size in
            bytes to choose_block_size. Launch enough blocks of the chosen size to cover the
            sensors. Each block's shared memory is its number of threads times the bytes for one
            thread.
