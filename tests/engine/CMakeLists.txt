cuda_labs_add_suite(engine SOURCES engine_test.c random_kernel.c LIBRARIES vgpu-core)
set_tests_properties(engine PROPERTIES LABELS quick)
