# Puts the virtual GPU under TSan, for the `threads` preset. It needs gcc's static TSan library.
#
# Nothing else of ours starts threads: the grader's jobs are processes. libvgpu.so serves a
# program's own threads, but it cannot be included, since its hooks have the names of TSan's.
foreach(target vgpu-core vgpu-avx2 device-core vgpu-device)
  if(TARGET ${target})
    target_compile_options(${target} PRIVATE -fsanitize=thread -g1)
  endif()
endforeach()
target_link_options(vgpu-core INTERFACE -fsanitize=thread -static-libtsan)
target_sources(vgpu-device PRIVATE ${CMAKE_CURRENT_LIST_DIR}/device.c)
