# What `cmake --install` and the packages hold. The folders are fixed, because the grader finds them
# from its own path. The kits are installed where they are defined.

# RPATH, unlike RUNPATH, also serves what the libraries of a tarball need themselves. It is set from
# the start, because CMake would hold its place with empty entries, which mean the current folder.
set_target_properties(grader PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/cuda-labs/bundled"
                                        BUILD_WITH_INSTALL_RPATH ON)
target_link_options(grader PRIVATE LINKER:--disable-new-dtags)
install(TARGETS grader DESTINATION bin)
install(TARGETS sandbox-entry DESTINATION lib/cuda-labs)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/man ${PROJECT_BINARY_DIR}/share/bash-completion
        DESTINATION share)

# The grader reads templates and headers from the sources, and `gradescope` packs all of them.
set(root share/cuda-labs)
install(DIRECTORY demo docs grader handouts harness labs solutions DESTINATION ${root})
install(DIRECTORY scripts DESTINATION ${root}
        FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                         WORLD_EXECUTE)
install(FILES CMakeLists.txt CMakePresets.json CHANGELOG.md README.md DESTINATION ${root})
install(PROGRAMS run DESTINATION ${root})
install(CODE [[
  file(CREATE_LINK ../share/cuda-labs/scripts/toolkit
       "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/cuda-labs-toolkit" SYMBOLIC)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/bin/cuda-labs-toolkit")
]])

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The cuda-labs project" CACHE STRING "The Maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "graded CUDA course that needs no GPU")
set(CPACK_PACKAGE_DESCRIPTION "Labs, and a grader that runs them on a real or a virtual GPU.
It needs nvcc from CUDA 12 or 13, which cuda-labs-toolkit fetches.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                                GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, binutils, bubblewrap, tzdata, libopenblas0-serial | libopenblas.so.0 | libblas.so.3, ca-certificates, curl, unzip, zstd")
include(CPack)
