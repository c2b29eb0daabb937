# Puts the virtual GPU's process under TSan, for the `threads` preset. It needs gcc's static TSan
# library.
#
# Nothing else of ours starts threads: the grader's jobs are processes. libvgpu.so serves a
# program's own threads, but it cannot be included, since its hooks have the names of TSan's.
# Criterion cannot start under TSan, so the libraries that the suites link stay plain, and the device
# gets its own copy of their portable code.
get_target_property(core_sources vgpu-core SOURCES)
get_target_property(device_sources device-core SOURCES)
list(FILTER core_sources EXCLUDE REGEX TARGET_OBJECTS)
target_sources(vgpu-device PRIVATE ${core_sources} ${device_sources}
                                   ${CMAKE_CURRENT_LIST_DIR}/device.c
                                   ${CMAKE_CURRENT_LIST_DIR}/lone_thread.c)
set_target_properties(vgpu-device PROPERTIES LINK_LIBRARIES "support;m;stdc++;pthread;${CMAKE_DL_LIBS}")
target_include_directories(vgpu-device SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(vgpu-device PRIVATE -fsanitize=thread --param=tsan-instrument-func-entry-exit=0
                                           -g1 -fno-math-errno -frounding-math)
target_link_options(vgpu-device PRIVATE -fsanitize=thread -static-libtsan
                                        -Wl,--wrap=pthread_create,--wrap=pthread_join,--wrap=_exit)

# Observers listen only to runs with one worker.
list(FILTER device_sources INCLUDE REGEX "/(checkers|provenance|inquiry|model)/")
set_source_files_properties(${device_sources} TARGET_DIRECTORY vgpu-device
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
