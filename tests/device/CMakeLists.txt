cuda_labs_add_suite(device SOURCES device_test.c LIBRARIES judge device-core)
set_target_properties(test-device PROPERTIES ENABLE_EXPORTS ON)
set_tests_properties(device PROPERTIES LABELS quick)
