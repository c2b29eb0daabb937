format: 1
title: Tensor cores
nvcc_flags: [-arch=sm_80]
parts:
  - name: split_floats
    points: 8
    todos:
      - id: 1
        hints:
          - >-
            The `half` value nearest to 2049.5 is 2050. How much was lost, and in which type can you
            compute that?
          - >-
            The loss is the float minus the half. Subtract in floats: in halves, both sides would
            round to the same number first.
          - >-
            Return if the index is past the end. Round with __float2half, and store that. Turn it
            back with __half2float, subtract it from the input, and round the difference.
  - name: product_plain
    points: 10
    todos:
      - id: 2
        hints:
          - >-
            How long is a row of `b` here? What happens when you add a small number to a large sum
            that is kept in a half?
          - >-
            Both `a` and `b` have rows of k, so an element of `c` is the dot product of two rows. A
            half has only 11 bits of precision, so round only the final result to a half.
          - >-
            Take the row from the y axis and the column from the x axis. Convert both factors to
            floats, and add their products in a float. Store it with __float2half.
  - name: product_wmma
    points: 20
    todos:
      - id: 3
        hints:
          - Where do this warp's 16 rows of `a` and 16 rows of `b` start, for the terms from p on?
          - >-
            load_matrix_sync takes the address of a tile's first element, and the distance from one
            row in memory to the next, which is k for both. A row of `b` is a column of the
            right-hand factor, so that fragment is col_major.
          - >-
            Declare three fragments, and fill the sums with 0. For p in steps of 16, load both
            factors and call mma_sync. Every lane makes every call, with the same arguments.
      - id: 4
        hints:
          - The sums are floats and `c` holds halves. Which lane has which sum?
          - >-
            WMMA does not say, so store the fragment in `results`, where each sum has a known place.
            Lanes then read what other lanes stored, and so must wait for each other.
          - >-
            Call store_matrix_sync with a row length of 16 and mem_row_major, then __syncwarp. Let
            the lanes stride over the 256 cells, and store each in `c` as a half.
  - name: product_mma
    points: 22
    todos:
      - id: 5
        hints:
          - Which row, and which of the two chunks, must lane 9 point at for `a`? And for `b`?
          - >-
            For 16 rows of `a`, a lane points at row lane % 16 of chunk lane / 16. For 16 rows of
            `b`, it points at row lane / 16 * 8 + lane % 8 of chunk lane / 8 % 2; that load serves
            two pieces. Always use `place` to find a chunk.
          - >-
            Take the chunks two at a time. Load DOWN fragments of `a`, 16 rows apart from
            quarter_row(). Load ACROSS / 2 of `b`, 16 rows apart from quarter_column(). Call mma for
            each piece, with two registers of `b`.
      - id: 6
        hints:
          - Which row and column of its piece is a lane's sums[i][j][0]? And sums[i][j][3]?
          - >-
            The first two are in row lane / 4, from column lane % 4 * 2 on. The other two lie eight
            rows below. Sizes are multiples of 16, so a piece is all inside `c` or all outside.
          - >-
            Add up four offsets: the block's corner, the quarter's corner, the piece's (16 * i down,
            8 * j across) and the lane's within the piece. If that is inside `c`, store two pairs
            with __floats2half2_rn. Unroll both loops.
  - name: product_swizzled
    points: 10
    todos:
      - id: 7
        hints:
          - >-
            Which banks hold chunk 0 of rows 0 to 7? Which banks should hold them, to avoid
            conflicts?
          - >-
            A row of 128 bytes covers the 32 banks once, so chunk 0 of every row is in banks 0 to 3.
            Each of eight neighbouring rows must store its chunks in a different order, and no two
            chunks of one row may get the same place.
          - >-
            If is_swizzled, replace the chunk's number with that number XOR row % 8. Filling and
            loading both call `place`, so nothing else changes.
  - name: product
    points: 30
    timing:
      points: 12
      full_at: 1.2
      none_at: 3
      limit_at: 0.67
    todos:
      - id: 8
        hints:
          - Which line of fill_tile makes a thread wait for global memory?
          - >-
            The store does, since it needs the loaded value. __pipeline_memcpy_async(to, from, 16)
            copies a chunk without passing it through a register. Chunks outside the matrix must
            still become zeros.
          - >-
            Copy fill_tile, always swizzled. Where it loads, start a copy to the chunk's place.
            Otherwise store make_uint4(0, 0, 0, 0) there.
      - id: 9
        hints:
          - >-
            When slice 0 is to be multiplied, how many groups have been started, and how many may
            still be in flight? Whose stage does the next copy overwrite?
          - >-
            STAGES - 1 groups have been started, so STAGES - 2 may still be in flight. A thread
            waits only for its own copies, so a barrier must follow the wait. After that barrier,
            all threads have also finished with the previous slice, so its stage can be refilled.
          - >-
            Clear the sums, and start the first STAGES - 1 slices. For each slice: wait for its
            copies, call __syncthreads(), start the slice that is STAGES - 1 ahead, and multiply
            this slice's stage. Then store the sums.
    speed_hints:
      - What do the tensor cores do while a slice is being copied? Are the sums in registers?
      - >-
        An asynchronous copy helps only if the thread does other work before it waits for the copy.
        Bank conflicts make every ldmatrix eight times as slow, and sums that are indexed by a
        variable live in local memory.
      - >-
        Start a later slice before multiplying this one, and wait only for the oldest group. Use the
        swizzle. Give each warp many pieces, in loops of fixed length.
