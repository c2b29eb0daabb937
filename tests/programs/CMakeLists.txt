cuda_labs_add_suite(programs SOURCES programs_test.c examples_test.c LIBRARIES m)
