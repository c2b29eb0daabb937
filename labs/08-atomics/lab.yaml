format: 1
title: Atomics
parts:
  - name: total_by_key
    points: 15
    todos:
      - id: 1
        hints:
          - >-
            Two threads have the same key. Each reads its total, adds, and writes it back. What is
            the total afterwards?
          - >-
            `+=` is a load, an add and a store, and another thread can come between them. An atomic
            does all three as one step. It takes the cell's address, not its value.
          - >-
            Work out this thread's index, and return if it is past the end. Call `atomicAdd` with
            the address of the total that this element's key picks.
      - id: 2
        hints:
          - What is in `totals` when the first thread adds to it?
          - >-
            An atomic adds to whatever is in the cell, so the totals must be zero before any block
            starts. A thread of the same kernel cannot ensure that, since blocks run in any order.
            Earlier work in the same stream can.
          - >-
            Clear `key_count` totals with `cudaMemset`, whose size is in bytes. After that, return
            if there are no elements. Launch a thread for each element.
  - name: histogram
    points: 45
    timing:
      points: 30
      full_at: 2.25
      none_at: 10
      limit_at: 0.29
    todos:
      - id: 3
        hints:
          - >-
            Every thread of the grid updates the same 256 bins. How could fewer threads share each
            bin?
          - >-
            Give each block its own bins in shared memory. Its threads still collide with each
            other, so they still need atomics, but cheaper ones. An atomic is not a barrier:
            clearing, counting and merging need __syncthreads between them.
          - >-
            Clear the shared bins, and call __syncthreads(). Count bytes into them in a grid-stride
            loop, and call it again. Then let each thread add one shared bin to the global bin,
            atomically, since other blocks add to it too.
      - id: 4
        hints:
          - A block counts 256 bytes, and then merges 256 bins. What has it saved?
          - >-
            Clearing and merging cost the same however few bytes a block counts. So the grid should
            be large enough to fill the device, and should not grow with n beyond that.
          - >-
            Clear the bins, even when n is 0. Launch a block for every THREADS bytes, but no more
            than about a thousand blocks.
    speed_hints:
      - How many atomic updates reach global memory, for each byte?
      - >-
        Atomic updates of one cell happen one at a time, and in global memory the whole grid queues
        for the same cells. Private bins help only if each block counts many more bytes than it has
        bins. Too few blocks leave the device idle.
      - >-
        Count in shared memory with about a thousand blocks of a few hundred threads. In the
        grid-stride loop, let neighbouring threads read neighbouring bytes. Merge once, after the
        loop.
  - name: summarise_by_key
    points: 20
    todos:
      - id: 5
        hints:
          - >-
            If `lowest[k]` starts at 0 and all of that key's values are positive, what is it at the
            end?
          - >-
            A result must start at its operation's identity: the value that changes nothing when it
            is combined with another. For a sum that is 0, but not for a minimum or an AND.
          - >-
            The comment on summarise_by_key says what a key with no elements gets. Store those two
            values at this thread's index. `~` flips every bit.
      - id: 6
        hints:
          - Which of the histogram's three phases change when the operation does?
          - >-
            `atomicMin` and `atomicAnd` work on shared and global memory alike. A block's private
            copy starts at the identity too, and is merged with the same operation that filled it.
          - >-
            Declare two shared arrays of MOST_KEYS. The first `key_count` threads set them to the
            identities. After a barrier, each thread with an element updates both. After another
            barrier, the first `key_count` threads merge them into the results. A thread with no
            element may still have a key to merge.
  - name: multiply_by_key
    points: 20
    todos:
      - id: 7
        hints:
          - >-
            You have read the cell and computed its new value. How can you tell that no other thread
            has changed the cell meanwhile?
          - >-
            `atomicCAS(cell, assumed, new_value)` stores only if the cell still holds `assumed`, and
            returns what it found either way. If that differs from `assumed`, another thread got
            there first and nothing was stored.
          - >-
            Read the cell, and call that value `assumed`. In a loop, compute the product from
            `assumed`, and try to store it with atomicCAS. If atomicCAS returns `assumed`, you are
            done. Otherwise, what it returned is the new `assumed`.
      - id: 8
        hints:
          - >-
            A thousand threads try to swap one cell at once. How many succeed, and what must the
            others do?
          - >-
            Every thread whose swap fails must try again, so contention slows this loop far more
            than it slows `atomicAdd`. With a copy in shared memory, only one block's threads
            compete. A pointer can lead to shared or to global memory, so one function serves both.
          - >-
            Follow summary_kernel with one shared array, which starts at the identity of
            multiplication. Call atomic_multiply once for the element, and once for the merge.
