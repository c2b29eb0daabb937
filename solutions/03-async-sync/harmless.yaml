format: 1
mutants:
  - in: time_roots
    changes:
      - drop `cudaEventDestroy(stop)`
      - drop `cudaEventDestroy(start)`
    reason: A handle lasts until the program ends. No result changes, and this lab has no points for leaks.
  - in: stretch_keys
    changes:
      - drop `cudaStreamDestroy(stream)`
    reason: The same, for a stream that has been waited for.
