format: 1
mutants:
  - in: prefetch
    changes:
      - drop the guard `!can_prefetch`
    reason: The skeleton supplies this, for Windows and WSL. The virtual GPU can always prefetch.
  - in: median_kernel
    changes:
      - drop the guard `!copy`
      - shift an index to `medians[r + 1]`
    reason: This part's rows always fit in the heap. It is count_distinct that meets a null pointer.
