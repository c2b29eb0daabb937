format: 1
title: Reduction and scan
parts:
  - name: sum_rows
    points: 20
    todos:
      - id: 1
        hints:
          - Five values are left. Which pairs are added in this step, and how many remain after it?
          - >-
            Add the upper half of the values to the lower half, so that the active threads are
            always the first few. If the count is odd, the middle value has no partner, and must be
            kept for the next step. Each step reads what other threads wrote in the step before.
          - >-
            Let each thread load one element. While more than one value is left, set `kept` to half
            the count, rounded up. Wait at a barrier, outside any `if`. Thread t then adds value t +
            kept to its own, if there is such a value. At the end, thread 0 stores the result.
  - name: normalise_rows
    points: 20
    todos:
      - id: 2
        hints:
          - Lanes 0 and 16 swap values, and each adds what it gets. What do they both hold now?
          - >-
            `__shfl_xor_sync(WHOLE_WARP, value, distance)` returns the `value` of lane `lane ^
            distance`, so the lanes swap in pairs and both end with the pair's sum. With
            `__shfl_down_sync`, only lane 0 would end with the whole sum.
          - >-
            Loop over the distances 16, 8, 4, 2 and 1. In each step, every lane adds its partner's
            value to its own.
      - id: 3
        hints:
          - The row has 19 elements. What should lane 25 do while the others shuffle?
          - >-
            A shuffle needs all the lanes that its mask names. A lane with no element takes part
            with 0. A warp with no row may return early, since all its lanes return together.
          - >-
            The row is blockIdx.x * WARPS plus this warp's number in its block; return if there is
            no such row. Each lane adds up every 32nd element, starting at its own number. Call
            warp_sum after that loop. Go over the same elements again to divide them.
  - name: sum_floats
    points: 30
    timing:
      points: 15
      full_at: 1.75
      none_at: 4
      limit_at: 0.78
    todos:
      - id: 4
        hints:
          - >-
            Each of eight warps has a total in its registers. How can those eight totals be added
            together?
          - >-
            Shuffles pass values within a warp, and shared memory passes them between warps. Adding
            in a register is cheapest of all, so let each thread add up many elements before the
            threads combine their sums.
          - >-
            Sum in a grid-stride loop, then call warp_sum. Lane 0 of each warp stores to a shared
            array. After a barrier the first warp sums that array, with 0 in its spare lanes, and
            one thread stores the block's total.
      - id: 5
        hints:
          - Blocks cannot wait for each other. What runs only after all of them have finished?
          - >-
            The next kernel in a stream starts once this one has ended, and the blocks' totals are
            just a shorter array. Do not add the elements to one float, one at a time: a large total
            rounds small terms away.
          - >-
            Launch sum_kernel with at most about a thousand blocks, into `work`. Launch it again
            with one block, from `work` into `sum`. When n is 0, skip only the first launch.
    speed_hints:
      - How many elements does a thread add before its first shuffle or barrier?
      - >-
        A tree of shuffles takes the same steps however few elements each thread has added. With one
        element for each thread, the trees take longer than the loads. But with too few threads, too
        few loads are in flight at once to keep memory busy.
      - >-
        Launch about a thousand blocks of a few hundred threads. Sum in a register, in a grid-stride
        loop where neighbouring threads read neighbouring elements. Run one tree for each block,
        after the loop.
  - name: prefix_sums
    points: 30
    timing:
      points: 15
      full_at: 1.75
      none_at: 6
      limit_at: 0.34
    todos:
      - id: 6
        hints:
          - >-
            Each lane holds the sum of its own value and the one before. How does it get the sum of
            the last 4?
          - >-
            `__shfl_up_sync(WHOLE_WARP, value, distance)` returns the `value` of lane `lane -
            distance`. If there is no such lane, it returns the caller's own value, which must not
            be added. Those lanes must still make the call.
          - >-
            Loop over the distances 1, 2, 4, 8 and 16. Shuffle into a variable, outside any `if`.
            Add it only in lanes whose number is at least the distance.
      - id: 7
        hints:
          - After warp_scan, what is missing from the third warp's prefixes, and which lanes hold it?
          - >-
            A warp's last prefix sum is that warp's total. Each warp's sums lack the totals of the
            warps before it. Threads past the end of the array must still take part in the shuffles,
            with the value 0.
          - >-
            Call warp_scan on this thread's element, or on 0 if it has none. The last lane of each
            warp stores its result in a shared array. After a barrier, add the earlier warps'
            entries. Store the sum if the thread has an element. The block's last thread stores the
            tile's total.
      - id: 8
        hints:
          - A million elements make 4,096 tiles. What do you have that can scan 4,096 totals?
          - >-
            Scanning the totals is the same problem, only smaller, so a host function can call
            itself until one tile is enough. Each level needs its own piece of `work`.
          - >-
            Return if n is 0. Scan the tiles, with their totals at the start of `work`. If there is
            more than one tile, call prefix_sums on the totals, in place, with the rest of `work`.
            Then launch add_earlier_kernel.
    speed_hints:
      - How many times is the whole array read and written, and how many blocks share that?
      - >-
        One launch for each doubling of the distance reads and writes the whole array 25 times. It
        is also slow to scan the array with one block, or the totals with one thread, since the rest
        of the device is then idle.
      - >-
        Scan tiles of a few hundred elements within their blocks. Scan their totals in parallel too,
        and add them in one more pass.
