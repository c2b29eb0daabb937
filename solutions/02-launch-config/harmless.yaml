format: 1
mutants:
  - in: choose_block_size
    changes: [drop the guard `shared_bytes > limits.sharedMemPerBlock`]
    reason: No block that needs more shared memory than that is resident, so its size is not chosen.
  - in: choose_block_size
    changes: [drop the guard `blocks * size > most_resident`]
    reason: It then takes the largest block that fits, which also reaches the occupancy asked for.
