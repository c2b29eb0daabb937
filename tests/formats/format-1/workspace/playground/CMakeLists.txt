cmake_minimum_required(VERSION 3.21)
# Machine code and PTX for compute capability 7.5; newer GPUs compile the PTX.
set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "GPU architectures")
project(playground LANGUAGES CXX CUDA)

add_executable(hello hello.cu)
target_compile_options(hello PRIVATE
  $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo -Xcompiler=-Wall>
  $<$<COMPILE_LANGUAGE:CXX>:-Wall>)

# With no GPU: cmake --build build --target virtual
add_custom_target(virtual COMMAND grader run ${CMAKE_CURRENT_SOURCE_DIR}/hello.cu VERBATIM)
