cmake_minimum_required(VERSION 3.21)
project(cuda-labs VERSION 0.2.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(CUDA_LABS_WERROR "Treat compiler warnings as errors" OFF)
option(CUDA_LABS_SANITIZE "Build with ASan and UBSan" OFF)
option(CUDA_LABS_SANITIZE_THREADS "Build the virtual GPU with TSan" OFF)
option(CUDA_LABS_TESTS "Build the tests, which need Criterion" ON)
option(CUDA_LABS_PORTABLE "Link the grader for a tarball" OFF)
set(CUDA_LABS_OTHER_HEADERS "" CACHE PATH "The include folder of the other of CUDA 12 and 13")
add_compile_definitions(_GNU_SOURCE)
add_compile_definitions($<$<BOOL:${CUDA_LABS_SANITIZE_THREADS}>:CUDA_LABS_SANITIZE_THREADS>)
# Results must not depend on the processor: Arm's char is unsigned, and its compilers fuse more.
add_compile_options(-fsigned-char -ffp-contract=off)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wformat=2 -Wvla -Wno-missing-field-initializers
                    $<$<BOOL:${CUDA_LABS_WERROR}>:-Werror>)

# What is linked with submissions. The grader finds it from its own path.
set(CUDA_LABS_LIB_DIR ${PROJECT_BINARY_DIR}/lib/cuda-labs)

# Unless told otherwise, the toolkit that the grader will find.
if(NOT CUDAToolkit_ROOT AND NOT DEFINED ENV{CUDAToolkit_ROOT})
  execute_process(COMMAND bash -c "source scripts/needs.sh && toolkit_folder"
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                  OUTPUT_VARIABLE found_toolkit OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT found_toolkit)
    message(FATAL_ERROR "nvcc was not found; run scripts/toolkit to fetch it, or set CUDACXX")
  endif()
  set(CUDAToolkit_ROOT ${found_toolkit} CACHE PATH "The CUDA Toolkit")
endif()
# FindCUDAToolkit would keep what it found in an earlier one.
if(NOT "${CUDAToolkit_ROOT}" STREQUAL "${CUDA_LABS_TOOLKIT_IN_USE}")
  get_cmake_property(remembered CACHE_VARIABLES)
  list(FILTER remembered INCLUDE REGEX "^CUDA")
  list(FILTER remembered EXCLUDE REGEX "^CUDA_LABS_|^CUDAToolkit_ROOT$")
  foreach(name ${remembered})
    unset(${name} CACHE)
  endforeach()
  set(CUDA_LABS_TOOLKIT_IN_USE "${CUDAToolkit_ROOT}" CACHE INTERNAL "")
endif()
find_package(CUDAToolkit REQUIRED)
if(NOT CUDAToolkit_VERSION_MAJOR MATCHES "^1[23]$")
  message(FATAL_ERROR "CUDA ${CUDAToolkit_VERSION} is not 12 or 13; run scripts/toolkit to fetch one")
endif()

add_subdirectory(harness)
add_subdirectory(grader)
include(packaging/install.cmake OPTIONAL) # Gradescope's zip has none
if(CUDA_LABS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CUDA_LABS_SANITIZE)
  include(tests/sanitize/sanitize.cmake)
elseif(CUDA_LABS_SANITIZE_THREADS)
  include(tests/sanitize/threads.cmake)
endif()
