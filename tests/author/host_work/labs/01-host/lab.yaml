format: 1
title: Who did the work?
parts:
  - {name: total_by_copies, points: 10}
  - {name: total_in_place, points: 10}
  - {name: total_in_managed_halves, points: 10}
  - {name: total_in_an_argument, points: 10}
  - {name: total_without_hooks, points: 10}
  - {name: invert_whole, points: 10}
  - {name: invert_in_pitched_rows, points: 20}
  - {name: invert_on_host, points: 20}
