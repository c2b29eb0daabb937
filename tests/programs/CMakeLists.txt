cuda_labs_add_suite(programs SOURCES programs_test.c examples_test.c LIBRARIES m)
target_compile_definitions(test-programs PRIVATE CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
cuda_labs_split_suite(programs "recorded|mistakes|clean")
