# A semester: every part of every lab, in fifteen weeks. docs/paths.md has the plan, and
# docs/course-file.md the keys.
format: 1
title: GPU programming
# timezone: America/New_York # of the deadlines; give each lab a `due` like the first one's
timing: {source: modelled} # the same marks on any machine, with or without a GPU
solutions: after-pass
late: {percent_per_day: 10, grace_minutes: 15, zero_after_days: 5}
labs:
  - id: 00-first-kernels # week 1
    weight: 0.5
    # due: YYYY-MM-DD 23:59
  - id: 01-memory-transfer # week 1
  - id: 02-launch-config # week 2
  - id: 03-async-sync # week 3
  - id: 04-device-functions # week 3
  - id: 05-shared-stencil # week 4
  - id: 08-atomics # week 5
  - id: 09-reduction # week 6
    weight: 2
  - id: 10-transpose # week 7
  - id: 11-matmul # week 8
    weight: 2
  - id: 17-profiling # week 9
  - id: 12-convolution # week 10
  - id: 13-sort # week 11
  - id: 14-sparse # week 12
  - id: 15-attention # week 13
    weight: 2
  - id: 16-tensor-cores # week 14
  - id: 06-dynamic-parallelism # week 15
  - id: 07-unified-memory # week 15
