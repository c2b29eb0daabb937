format: 1
title: Autumn 2026
timezone: Europe/Paris
toolkit: 13
seed: 7
timing: {source: modelled, percent: 25, full_at: 1.3, none_at: 7}
solutions: after-pass
late: {percent_per_day: 10, max_percent: 50, grace_minutes: 15, zero_after_days: 9}
labs:
  - id: 01-scale
    weight: 2
    due: 2026-09-24 23:59
    late: {percent_per_day: 5}
    timing: {none_at: 8}
    parts:
      scale: {points: 50, timing: {points: 10}}
    written_points: 10
    column: Homework 1
extensions:
  - {student: s2, lab: 1, due: 2026-09-28}
  - {student: s3, days: 1}
