# Only the `sanitize` preset runs this suite. The others compile it, for the warnings and the linter.
if(CUDA_LABS_SANITIZE)
  cuda_labs_add_suite(sanitizer SOURCES reports_test.c LIBRARIES class-fixture)
else()
  add_library(sanitizer-sources OBJECT device.c inside.c lone_thread.c outside.c suite.c
              reports_test.c)
  target_link_libraries(sanitizer-sources PRIVATE class-fixture)
endif()
