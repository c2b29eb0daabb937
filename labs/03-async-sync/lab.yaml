format: 1
title: Asynchrony and synchronisation
parts:
  - name: report_negatives
    points: 15
    todos:
      - id: 1
        hints:
          - Should the printed line show the thread's index in its block, or its index in the array?
          - >-
            A kernel calls printf as C code does. Every thread that reaches the call prints, and
            their lines come out in no promised order.
          - >-
            Work out the index in the whole array. Check that it is inside the array before you read
            the value, and print only if that value is below zero.
      - id: 2
        kinds: [broken-rule, lost-output]
        hints:
          - When the launch statement finishes, how much of the kernel has run?
          - >-
            Device printf writes to a buffer on the device. The host empties that buffer only at
            certain calls, such as one that waits for the device.
          - >-
            Return early for an empty array. Launch, check the launch, then wait for the device and
            return the result of that wait.
  - name: squared_distance
    points: 20
    todos:
      - id: 3
        hints:
          - What is in *total before dot_kernel adds to it, and what should be there when n is 0?
          - >-
            Work in one stream runs in the order that it was queued, each piece starting after the
            last has finished. So a kernel may read what the previous one wrote, with no wait by
            the host.
          - >-
            Zero the total with cudaMemset, even for an empty array. If there are elements, launch
            subtract_kernel, and then dot_kernel with `difference` as both of its inputs. Check each
            launch, and do not synchronise.
  - name: time_roots
    points: 25
    todos:
      - id: 4
        hints:
          - At the moment that cudaEventRecord returns, has the event happened?
          - >-
            An event is a marker in a stream. When the device reaches it, the device records the
            time. A failed assert is not reported by the launch. It is reported by the first later
            call that waits for that kernel.
          - >-
            Record the first event, launch in a loop, and record the second. Wait for the second
            and check that result. Only then ask for the elapsed time.
      - id: 5
        hints:
          - If time_between fails, what has to happen before its error is returned?
          - >-
            Events must be released, as buffers must: each cudaEventCreate needs a cudaEventDestroy.
            An error while cleaning up must not replace an earlier error.
          - >-
            Create both events, call time_between if that worked, and destroy each one that was
            created, passing the results through first_error.
  - name: stretch_keys
    points: 40
    timing:
      points: 20
      full_at: 1.25
      none_at: 3.3
      limit_at: 0.81
    todos:
      - id: 6
        kinds: [stream-race]
        hints:
          - While the first chunk is in the kernel, what could the second be doing?
          - >-
            Work in different streams may overlap. cudaMemcpyAsync takes the stream as its last
            argument, and a launch takes it as the fourth setting in <<< >>>. Any work in the
            default stream makes the other streams wait.
          - >-
            A chunk's length is n / CHUNKS, rounded up. Loop over the index at which each chunk
            starts, while it is below n; the last chunk may be shorter. Add that index to all three
            pointers, and give the chunk's upload, launch and download the same stream.
      - id: 7
        hints:
          - When queue_chunks returns, what is in digests?
          - >-
            An asynchronous download is complete only once the host has waited for its stream.
            Destroying a stream does not wait for it.
          - >-
            Create STREAMS streams in an array, and queue all the chunks. Only then go through the
            streams, waiting for each and destroying it, and keep the first error.
    speed_hints:
      - >-
        In the timeline of `grader show`, is a copy ever under way while a kernel runs?
      - >-
        Only asynchronous copies overlap, and only with work in another stream. A launch in the
        default stream, or a wait inside the loop, makes everything run one after another again.
      - >-
        Give each chunk's upload, launch and download the same stream, which is the launch's fourth
        argument. Queue every chunk before you wait for any.
