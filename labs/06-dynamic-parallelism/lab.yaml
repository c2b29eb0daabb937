format: 1
title: Dynamic parallelism
nvcc_flags: [-rdc=true]
parts:
  - name: scale_rows
    points: 30
    todos:
      - id: 1
        hints:
          - Does a child's blockIdx carry on from its parent's, or start again?
          - >-
            A child is an ordinary kernel with a grid of its own. Given a pointer to the start of
            its row, it need not know that there are other rows.
          - >-
            Work out the index within the row, check that it is below the row's length, and multiply
            in place.
      - id: 2
        kinds: [broken-rule]
        hints:
          - How many children start if 256 threads reach one launch statement?
          - >-
            A launch in a kernel has the usual syntax, and every thread that executes it launches
            its own grid. A grid of no blocks is refused on the device, as on the host.
          - >-
            Find this thread's row, and return if there is none. The row's length is the next row's
            offset minus its own. Unless the row is empty, launch enough blocks for it, passing the
            row's start, length and factor.
  - name: fill_ramps
    points: 25
    timing:
      points: 12
      full_at: 1.5
      none_at: 3
      limit_at: 0.22
    todos:
      - id: 3
        hints:
          - Is a row of five elements worth a launch? Does any row need another to finish first?
          - >-
            A launch costs far more than filling a short row. With no stream named, the children of
            one block run one at a time. A child launched into cudaStreamFireAndForget waits for no
            other.
          - >-
            Start as scale_parent does. If the row has at most a few hundred elements, fill it in a
            loop. Otherwise launch ramp_child with the stream as the fourth launch argument.
    speed_hints:
      - >-
        How many children are launched, and do they have to take turns?
      - >-
        A launch costs far more than filling a short row. Children that one block launches into the
        default stream run one after another.
      - >-
        Let the parent thread fill a short row itself. Launch the child for a long row with
        cudaStreamFireAndForget as the fourth launch argument.
  - name: subtract_minimum
    points: 25
    todos:
      - id: 4
        hints:
          - When are a launch's arguments evaluated, and what is in *minimum at that moment?
          - >-
            A launch's arguments are worked out when the parent reaches it, before the first child
            has found the minimum. So pass an address, and let the child read it later. A child may
            be given pointers to global memory, but not to local or shared memory.
          - >-
            Take the values, their count and a pointer to the minimum. Give each thread one value,
            and read through the pointer inside this kernel.
      - id: 5
        kinds: [broken-rule]
        hints:
          - >-
            The parent cannot wait for its first child. How else can a second child start only after
            the first has finished?
          - >-
            A launch into cudaStreamTailLaunch starts after the parent and all its other children
            have finished. cudaGetLastError works in a kernel, and is the only way to learn that a
            launch there was refused.
          - >-
            Reset the status and the minimum, and stop if there are no values. Launch the first
            child and record the error. If there was none, launch the second into
            cudaStreamTailLaunch, and record its error.
      - id: 6
        hints:
          - If only a child's launch fails, what does cudaDeviceSynchronize return?
          - >-
            The host is not told when a launch on the device fails, so copy that error back like any
            other result. A parent counts as finished only when its children have finished, so
            waiting for the parent waits for them all.
          - >-
            Launch one thread and check that launch. Copy child_status from its symbol into a local
            variable, check the copy, and return the variable.
  - name: build_terrain
    points: 20
    todos:
      - id: 7
        hints:
          - How many launches would 30,000 points take if the recursion went all the way down?
          - >-
            A kernel may launch itself, and the child sees what the launching thread wrote before
            the launch. Only 2048 launches may be pending, so a recursion needs a cut-off below
            which it does the work in place.
          - >-
            If the span is no more than a few hundred, call raise_serially and return. Otherwise
            call raise_middle, and for each half launch this kernel with one thread, into
            cudaStreamFireAndForget.
