format: 1
mutants:
  - in: sum_kernel
    changes:
      - drop the guard `lane == 0`
      - drop the guard `warp == 0`
      - drop the guard `lane == 0` (2)
    reason: warp_sum gives every lane the same bits, so the other threads store the same value.
