format: 1
title: Softmax and attention
parts:
  - name: softmax_stable
    points: 12
    todos:
      - id: 1
        hints:
          - What is expf(1000)? Which number can you subtract so that no exponential is above 1?
          - >-
            Subtracting the same number from a whole row does not change its softmax. Each thread
            sees only its own columns, so the block must combine the threads' maxima before any
            exponential is taken. A row may be all negative, and shorter than the block.
          - >-
            Write three loops that start at threadIdx.x and step by THREADS. The first finds the
            maximum, starting from -FLT_MAX; block_max then gives the row's maximum, `top`. The
            second adds up expf(x - top); block_sum then gives the row's sum. The third stores
            expf(x - top) divided by that sum.
  - name: softmax_online
    points: 13
    todos:
      - id: 2
        hints:
          - You have a sum of exp(x - 3), and then meet a 5. What turns it into a sum of exp(x - 5)?
          - >-
            When the maximum, `top`, grows, every term shrinks by the factor exp(old top - new top),
            and so does the sum. Start `top` at -FLT_MAX and not at -INFINITY, since infinity minus
            infinity is NaN.
          - >-
            For each of the thread's columns, load x once and find the new top. Multiply the sum by
            expf(old top - new top), add expf(x - new top), and only then replace the top.
      - id: 3
        hints:
          - Two threads have sums of exp(x - top), but their tops differ. Can you just add the sums?
          - >-
            No: each sum must first be rescaled to the row's maximum, with the same kind of factor
            as in the loop. So keep the thread's own top when you call block_max.
          - >-
            Get the row's top. Give block_sum this thread's sum times expf(own top - row's top).
            Then store the results in a second pass, as in part 1.
  - name: softmax
    points: 17
    timing:
      points: 7
      full_at: 1.4
      none_at: 4
      limit_at: 0.97
    todos:
      - id: 4
        hints:
          - >-
            What value can `held` have past the row's end that changes neither the maximum nor the
            sum?
          - >-
            -FLT_MAX is never the maximum, and its exponential is 0. A local array stays in
            registers only if its loops have a fixed length, so always loop HELD times, and put the
            bounds checks inside the loop.
          - >-
            Fill held[HELD] from column_of(i), and find the top. Replace each value with its
            exponential, and find the sum. Divide each by that sum, and store those that lie inside
            the row.
    speed_hints:
      - Which addresses do the 32 lanes of a warp ask for in one load? How many blocks are there?
      - >-
        This kernel's speed is limited by memory. Neighbouring lanes must take neighbouring columns,
        and the loads should all be issued before any is needed. An array that is indexed by a
        variable lives in slow local memory.
      - >-
        Keep a block for each row. Use column_of(i), in loops of exactly HELD iterations. Work in
        floats: expf, and not exp of a double.
  - name: layer_norm
    points: 17
    timing:
      points: 7
      full_at: 1.4
      none_at: 4
      limit_at: 0.92
    todos:
      - id: 5
        hints:
          - A cell past the row's end holds 0. What does it add to the sum? And to the variance?
          - >-
            It adds nothing to the sum, but would add the mean squared to the variance, so leave it
            out there. Subtract the mean before you square: the row is in registers, so that second
            pass is free.
          - >-
            Fill `held`, and get the mean with block_sum. Add up (x - mean) squared for the columns
            inside the row, and get the variance likewise. Store (x - mean) times rsqrtf(variance +
            EPSILON), times the column's gain, plus its bias.
    speed_hints:
      - Which addresses do the 32 lanes of a warp ask for in one load? How many blocks are there?
      - >-
        As with softmax, memory is the limit: loads must be coalesced, and many of them in flight at
        once. A square root or a division for each element adds needless work.
      - >-
        Keep a block for each row. Use column_of(i), in loops of exactly HELD iterations, and work
        out the scale once.
  - name: attention_plain
    points: 13
    todos:
      - id: 6
        hints:
          - Which row of `q` and which of `k` make scores[head][query][key]?
          - >-
            A score is the dot product of those two rows, times SCALE. Convert each half to a float
            before you multiply. A row of scores may be longer than the block.
          - >-
            Stride over the keys by blockDim.x. For each, add up HEAD products, with row_start for
            both rows. Store at (head * length + query) * length + key, worked out as a size_t.
      - id: 7
        hints:
          - Thread d makes out[head][query][d]. Which column of `v` does it need?
          - >-
            It needs column d of every row of its head, each times that key's weight. The weights
            have replaced the scores, at the same indices.
          - >-
            Loop over all the keys, adding to a float. Store it with __float2half.
      - id: 8
        hints:
          - How many rows of scores are there in all, and how long is each?
          - >-
            There is one row for each query of each head. Your softmax can work in place, since a
            thread stores only what it has itself finished reading. Launches in one stream run in
            order.
          - >-
            Launch scores_kernel and blend_kernel with dim3(length, heads) blocks of HEAD threads.
            Between them launch stable_kernel, with heads * length blocks of THREADS.
  - name: attention
    points: 28
    timing:
      points: 12
      full_at: 1.6
      none_at: 6
      limit_at: 0.13
    todos:
      - id: 9
        hints:
          - >-
            When the maximum, `top`, grows, which of the numbers in `so_far` were computed with the
            old one?
          - >-
            The sum and every element of the blend were, so multiply them all by the same factor. A
            key's weight is exp(score - top), with no division until the end.
          - >-
            Find the score. If it is above the top, multiply the sum and the blend by expf(top -
            score), and replace the top. Then add the weight to the sum, and the weight times
            value[d] to each blend[d]. Put `#pragma unroll` before each loop.
      - id: 10
        hints:
          - What must a thread do if its row is past the end? How many keys does the last tile have?
          - >-
            Such a thread must still load tiles and reach the barriers, so let it repeat the last
            query and store nothing. The last tile may be short. Even a key of zeros would get a
            weight, so use only the real keys.
          - >-
            Load the query into a float array. Start from {-FLT_MAX, 0.0f, {}}. For each tile, load
            keys and values, wait at a barrier, call add_key for each key, and wait at another. If
            the row exists, store the blend divided by the sum.
    speed_hints:
      - Are `query` and `blend` in registers? How often does each key come from global memory?
      - >-
        Each key takes 128 multiply-adds, and each of those reads a value from the tiles. Any
        further load slows that down: a key from global memory, or a query or a blend that is not in
        registers.
      - >-
        Load the query once, and take keys and values only from the shared tiles. Unroll every loop
        over HEAD. Work in floats, not doubles, and divide only at the end.
