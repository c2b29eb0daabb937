set(model atomics.c instruction_costs.c caches.c counters.c chains.c contention.c issue.c joining.c kernel_time.c local_arrays.c
          merging.c migration.c patterns.c profile.c block_dependences.c timeline.c)
list(TRANSFORM model PREPEND ${PROJECT_SOURCE_DIR}/harness/vgpu/model/)
cuda_labs_add_suite(vgpu SOURCES ptx_test.c fatbin_test.c handlers_test.c semantics_test.c
                    sampling_test.c migration_test.c model_test.c ${model}
                    LIBRARIES vgpu-core)
target_compile_definitions(test-vgpu PRIVATE CUDA_LABS_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}")

cuda_labs_add_suite(race-limits SOURCES race_limits_test.c report_test.c LIBRARIES device-core)
cuda_labs_add_suite(phrases SOURCES phrases_test.c LIBRARIES device-core)

cuda_labs_add_suite(judge SOURCES judge_test.c call_test.c session_test.c laps_test.c
                    LIBRARIES judge)
set_target_properties(test-judge PROPERTIES ENABLE_EXPORTS ON)

# Under the warnings and the linter, as the real labs' checks are.
add_library(probe-checks OBJECT course/labs/01-probe/check.c)
target_include_directories(probe-checks PRIVATE ${PROJECT_SOURCE_DIR}/harness/include)
set_tests_properties(vgpu race-limits phrases PROPERTIES LABELS quick)
