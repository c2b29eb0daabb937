format: 1
mutants:
  - in: totals_kernel
    changes:
      - drop the guard `threadIdx.x < own_rows`
    reason: The spare threads add up unset rows of the tile. That gets a warning, and nothing copies them out.
