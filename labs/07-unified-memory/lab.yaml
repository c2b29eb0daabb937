format: 1
title: Unified memory and the device heap
parts:
  - name: row_means
    points: 24
    habits:
      no-leak: 2
      errors-returned: 2
    todos:
      - id: 1
        kinds: [host-pointer]
        hints:
          - The kernel follows each row's pointer. Which memory may that point into?
          - >-
            A managed pointer is valid on both the host and the device, so the host can store one in
            a struct for a kernel to follow. The caller's arrays are ordinary host memory, which a
            kernel cannot use.
          - >-
            One memcpy fills the pool; the last offset is the number of values. Then loop over the
            rows. Each starts at its offset into the pool, and ends where the next begins.
      - id: 2
        kinds: [stream-race]
        hints:
          - >-
            In lab 01, which call made the host wait for the kernel? Is there such a call here?
          - >-
            A launch returns at once, and reading managed memory does not wait for it. The host must
            synchronise between the launch and its first look at the results.
          - >-
            Launch a thread for each row, check the launch, wait for the device and check that too.
            Then copy each row's mean out in a plain loop.
      - id: 3
        kinds: [leak]
        hints:
          - How many bytes does the pool need, and how many the table?
          - >-
            cudaMallocManaged takes the address of a pointer and a size in bytes, as cudaMalloc
            does, and cudaFree releases its memory. Freeing a null pointer is harmless.
          - >-
            Return early if there are no rows. Start both pointers as null, keep a status, and take
            each step only while it is cudaSuccess. Then free both, passing each result through
            first_error.
  - name: stack_frames
    points: 40
    timing:
      points: 30
      full_at: 1.6
      none_at: 6.8
      limit_at: 0.67
    todos:
      - id: 4
        kinds: [stream-race, refused-call]
        hints:
          - Where is each array when the call begins, who uses it next, and who after that?
          - >-
            A prefetch moves a range of managed memory to the host or the device all at once. It is
            queued in a stream, as a copy is, so one that follows a launch starts after that kernel.
            The host waits for neither the prefetch nor the kernel.
          - >-
            Return early if there are no pixels. Prefetch both arrays to the device, launch, and
            prefetch the image to the host, all in one stream. Then wait for the device.
    speed_hints:
      - >-
        Which pages does the kernel touch, and which of them have been prefetched?
      - >-
        A page that was not prefetched is moved by a page fault, which is several times slower. That
        is true even of pages that the kernel only writes. Each prefetch also has a fixed cost, so
        use few.
      - >-
        Before the launch, make one prefetch for all the frames and one for the image, with sizes in
        bytes. Bring only the image back, and let the host touch nothing in between.
  - name: row_medians
    points: 16
    habits:
      no-leak: 3
    todos:
      - id: 5
        kinds: [leak]
        hints:
          - Why can the copy not be a local array, as in `float copy[length]`?
          - >-
            malloc, memcpy and free work in a kernel as they do in C, with sizes in bytes. Each
            thread that calls malloc gets memory of its own, which stays allocated after the kernel
            ends unless it is freed.
          - >-
            Find this thread's row, and return if there is none. Allocate room for the row, check
            that the pointer is not NULL, and copy the row in. Store what sort_for_median gives, and
            then free the copy.
  - name: count_distinct
    points: 20
    habits:
      no-leak: 3
    todos:
      - id: 6
        kinds: [leak]
        hints:
          - How many ids are there from 7 to 9? What does malloc give if it has no room?
          - >-
            Memory from malloc holds garbage until memset clears it. The heap never grows, so malloc
            returns NULL if a row's range of ids is too wide for it. Keep the size of that range in
            a size_t.
          - >-
            The table needs highest - lowest + 1 bytes. If malloc gives NULL, store -1 and return.
            Clear the table. For each id, look at the byte with the index id - lowest: count the id
            if that byte is still 0, and set it. Store the count, and free the table.
      - id: 7
        kinds: [refused-call]
        hints:
          - What happens to your code on the second call?
          - >-
            cudaDeviceSetLimit with cudaLimitMallocHeapSize sizes the heap, in bytes. It fails once
            a kernel that uses the heap has been launched, so the first call must ask for enough for
            all later calls.
          - >-
            Choose one size for every call. Read the present limit with cudaDeviceGetLimit, and set
            it only if it is smaller than that.
