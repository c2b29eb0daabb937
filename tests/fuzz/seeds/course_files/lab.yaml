format: 1
title: Scaling
nvcc_flags: [--expt-relaxed-constexpr]
parts:
  - name: scale
    points: 60
    timing: {points: 20, full_at: 1.5, none_at: 6}
    todos:
      - id: 1
        kinds: [out-of-bounds]
        hints: [Whose element is it?, Each thread has one., "Find the index, guard it, and store."]
    speed_hints: [How many blocks run?, One block leaves the device idle., Round the count up.]
  - name: mark
    points: 40
    habits: {no-leak: 2, errors-returned: 3}
    todos:
      - id: 2
        hints: [Where does it go?, A kernel needs device memory., "Allocate, launch, copy and free."]
