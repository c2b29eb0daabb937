# The flags are in compile_flags.txt. Whether a call is from the right side, host or device, is left
# to nvcc: clang would object to what nvcc allows, such as a launch from a kernel.
Diagnostics:
  Suppress: [ref_bad_target]
