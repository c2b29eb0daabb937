format: 1
mutants:
  - in: diffuse_kernel
    changes: [drop the guard `threadIdx.x == 0`]
    reason: Every thread then stores the same two zeros, before the first barrier.
