format: 1
toolkit: 13
timing: {source: modelled}
solutions: withheld
labs:
  - id: "20-scale"
    late: {percent_per_day: 0, max_percent: 100, grace_minutes: 0}
    parts:
      scale_array: {points: 100, timing: {points: 30, full_at: 1.25, none_at: 5}}
    weight: 1
