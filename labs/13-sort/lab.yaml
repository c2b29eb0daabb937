format: 1
title: Compaction, merging and sorting
parts:
  - name: keep_above
    points: 20
    todos:
      - id: 1
        hints:
          - >-
            Five lanes keep their elements, and the first free place is 40. Where does the third of
            them store?
          - >-
            atomicAdd returns the old count, so adding 5 reserves the five places from there on. A
            ballot says which lanes keep, and `rank_among` says how many come before this one. Every
            lane must take part in the ballot and the shuffle, even one past the end of the array.
          - >-
            Work out whether this thread has an element to keep, and take a ballot of that. Lane 0
            atomically adds the ballot's __popc to *count. Shuffle the old count from lane 0 to all
            lanes, outside any `if`. Each lane that keeps an element stores it at the old count plus
            its rank.
  - name: keep_in_order
    points: 20
    todos:
      - id: 2
        hints:
          - >-
            A block is 32 threads, and its tile is 2048 elements. Which elements does lane 5 look
            at?
          - >-
            In each step the warp looks at the next 32 elements. A ballot gives every lane the same
            answer, so all can keep the same running count. All lanes must take the same number of
            steps, even in the last tile.
          - >-
            Loop over step = 0, WARP, and so on, up to TILE. The index is blockIdx.x * TILE + step +
            threadIdx.x. Add the __popc of a ballot on "inside and kept". At the end, lane 0 stores
            the count.
      - id: 3
        hints:
          - >-
            The tile's output starts at index 70, and its first step keeps 12 elements. Where does
            the second step's output start?
          - >-
            This is part 1 without the atomic: the warp knows where its output starts, and advances
            that index by each step's count.
          - >-
            Start `next` from starts[blockIdx.x]. In each step take the ballot, store a kept element
            at `next` plus its rank, and then add the ballot's __popc to `next` in every lane.
      - id: 4
        hints:
          - Three tiles keep 3, 1 and 4 elements. Where does each start, and what is *count?
          - >-
            scan_rows turns a row of counts into starts, in place, and stores the row's total. Here
            the table is one row, with a count for each tile. A launch with no blocks is an error.
          - >-
            If n is 0, clear *count and return. Launch the counting kernel into `work`, with WARP
            threads for each tile. Call scan_rows on one row, with `count` for its total. Launch the
            placing kernel.
  - name: merge_sorted
    points: 20
    todos:
      - id: 5
        hints:
          - >-
            Suppose that i of the first k merged items come from `a`. Which two items could show
            that i is too small?
          - >-
            That guess includes b[k - i - 1], and leaves out a[i]. So i is too small if a[i] belongs
            before b[k - i - 1], as it also does when their keys are equal. The right i is at least
            k - n, and at most m.
          - >-
            Do a binary search. Start with low = max(0, k - n) and high = min(k, m). While low <
            high, try the middle as i. If it is too small, set low to the middle plus 1. Otherwise
            set high to the middle. Return low.
      - id: 6
        hints:
          - Of the first 16 items, 9 came from `a`. Which two items could be the next?
          - >-
            The next is a[9] or b[7], whichever has the smaller key, and a[9] on a tie. If one array
            is used up, the next comes from the other. Test for the ends before you load.
          - >-
            Get i from taken_from_a, and let j be k - i. Return a[i] if j is n, or if i is below m
            and the key of a[i] is no greater than that of b[j]. Otherwise return b[j].
      - id: 7
        hints:
          - >-
            A tile is the merged items 2048 to 4095. 900 items of `a` come before its start, and
            2000 before its end. Which piece of `b` does it need?
          - >-
            Together the two pieces are as long as the tile, so they fit in one shared array, one
            after the other. Merging them is the same problem again, with k counted from the tile's
            start. Both functions work on pointers to shared memory too.
          - >-
            Let two threads store taken_from_a of the tile's start and end in shared memory. After a
            barrier, copy the piece of `a` and then the piece of `b` into shared memory, in a loop
            that steps by THREADS. After another barrier, store merged_item of the two pieces, in
            another such loop.
  - name: sort_by_digit
    points: 20
    todos:
      - id: 8
        hints:
          - >-
            Which lab had a block count bytes into 256 bins? How is storing the counts different
            here?
          - >-
            It is a histogram in shared memory, but each tile keeps its own counts, in its own
            column of the table. There are 32 threads for 256 counts. Even one warp needs a barrier
            between stages.
          - >-
            Clear the counts, in a loop that steps by WARP. After a barrier, for each key of the
            tile that is inside the array, atomicAdd 1 to its digit's count. After another barrier,
            store the counts, in the same kind of loop.
      - id: 9
        hints:
          - Lanes 2, 9 and 30 have digit 7, and next[7] is 500. Where does each store? What is next[7] then?
          - >-
            __match_any_sync gives a lane its peers, the lanes with the same digit, and rank_among
            gives its place among them. All the peers read next[digit], and then one of them
            increases it. That update needs a barrier before and after it. Lanes past the end take
            part, but store nothing.
          - >-
            Set next[d] to starts[d] plus the table's entry for d and this tile. In each step, load
            a key, or 0 past the end, and find its peers and rank. After a barrier, store a real key
            at next[digit] + rank. After another, the lane of rank 0 adds __popc(peers) to
            next[digit].
  - name: radix_sort
    points: 20
    timing:
      points: 10
      full_at: 1.5
      none_at: 4
      limit_at: 0.27
    todos:
      - id: 10
        hints:
          - There are four passes, and two arrays that you may write. Which must the first pass fill?
          - >-
            Each pass reads what the one before it wrote, and cannot work in place. Since each pass
            is stable, keys that tie on its digit stay in the order of their lower digits.
          - >-
            Sort from `in` to `spare` at shift 0, to `out` at 8, to `spare` at 16, and to `out` at
            24. Return the first error.
    speed_hints:
      - How many passes does your sort make, and how many lanes are busy while keys are placed?
      - >-
        Each pass reads the keys twice, so narrow digits, which need more passes, are slow. It is
        also slow to let one lane place a whole tile, or to use so few tiles that most of the device
        is idle.
      - >-
        Use digits of 8 bits, and tiles of about 2,048 keys. Place 32 keys in each step, with
        __match_any_sync. Take all temporary memory from `spare` and `work`.
