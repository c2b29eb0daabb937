cmake_minimum_required(VERSION 3.21)
project(cuda-labs VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(CUDA_LABS_WERROR "Treat compiler warnings as errors" OFF)
option(CUDA_LABS_SANITIZE "Build the grader with ASan and UBSan" OFF)
option(CUDA_LABS_TESTS "Build the tests, which need Criterion" ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wformat=2 -Wvla -Wno-missing-field-initializers
                    $<$<BOOL:${CUDA_LABS_WERROR}>:-Werror>)

# What is linked with submissions. The grader finds it from its own path.
set(CUDA_LABS_LIB_DIR ${PROJECT_BINARY_DIR}/lib/cuda-labs)

find_package(CUDAToolkit 12 REQUIRED)

add_subdirectory(harness)
add_subdirectory(grader)
if(CUDA_LABS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
