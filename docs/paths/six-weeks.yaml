# A six-week module of ten labs. Stretch parts, except in the first and the last of them, are
# still checked, and carry no points. docs/paths.md has the plan, and docs/course-file.md the keys.
format: 1
title: GPU programming in six weeks
# timezone: America/New_York # of the deadlines; give each lab a `due` like the first one's
timing: {source: modelled} # the same marks on any machine, with or without a GPU
solutions: after-pass
late: {percent_per_day: 10, grace_minutes: 15, zero_after_days: 5}
labs:
  - id: 00-first-kernels # week 1
    weight: 0.5
    # due: YYYY-MM-DD 23:59
  - id: 01-memory-transfer # week 1
    parts:
      blur_image: {points: 0}
      blur_volume: {points: 0}
  - id: 02-launch-config # week 2
    parts:
      trimmed_means: {points: 0}
  - id: 03-async-sync # week 2
    parts:
      stretch_keys: {points: 0}
  - id: 04-device-functions # week 3
    parts:
      render_stars: {points: 0}
  - id: 05-shared-stencil # week 3
    parts:
      stencil_2d: {points: 0}
  - id: 08-atomics # week 4
    parts:
      summarise_by_key: {points: 0}
      multiply_by_key: {points: 0}
  - id: 09-reduction # week 4
    parts:
      prefix_sums: {points: 0}
  - id: 10-transpose # week 5
    parts:
      transpose_in_place: {points: 0}
  - id: 11-matmul # week 6
    weight: 2
