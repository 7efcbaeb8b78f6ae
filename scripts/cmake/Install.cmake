include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/everyn)
install(TARGETS everyn_library EXPORT everyn-targets)
install(EXPORT everyn-targets NAMESPACE everyn:: DESTINATION ${package_dir})
install(DIRECTORY include/everyn TYPE INCLUDE)
if(EVERYN_HAS_MPI)
  install(TARGETS everyn_mpi EXPORT everyn-mpi-targets)
  install(EXPORT everyn-mpi-targets NAMESPACE everyn:: DESTINATION ${package_dir})
endif()
if(NOT Iconv_IS_BUILT_IN)
  set(iconv_flag -liconv)
endif()
configure_file(${EVERYN_CMAKE_DIR}/everyn-config.cmake.in everyn-config.cmake @ONLY)
write_basic_package_version_file(everyn-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/everyn-config.cmake ${PROJECT_BINARY_DIR}/everyn-config-version.cmake
        DESTINATION ${package_dir})

# Its paths are relative to itself, so the installed folder can be moved.
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" prefix_from_pkgconfig ${prefix_from_pkgconfig})
configure_file(${EVERYN_CMAKE_DIR}/everyn.pc.in everyn.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/everyn.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT EVERYN_BUILD_PROGRAMS)
  return()
endif()

set(programs everyn everyn-slurm-sweep)
if(EVERYN_HAS_MPI)
  list(APPEND programs everyn-mpi)
endif()
if(EVERYN_HAS_VEX)
  list(APPEND programs everyn-prover)
endif()
# Libraries from a private prefix, such as a conda environment, must still be found once installed.
set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH "$ORIGIN/../lib/everyn")
# RPATH, unlike RUNPATH, also serves the libraries' own dependencies, as the tarball needs.
foreach(program IN LISTS programs)
  if(NOT program STREQUAL everyn-mpi)
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
  endif()
endforeach()
install(TARGETS ${programs})

install(FILES ${PROJECT_BINARY_DIR}/everyn.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/everyn.bash RENAME everyn
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md environment.yml TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The everyn maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_EVERYN_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${EVERYN_CMAKE_DIR}/DebianDependencies.cmake)
# For library programs, for checks and proofs of your own code, and for GPUs.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libtbb-dev, libfmt-dev, pkg-config, g++, python3, libmpfr6, cvc5 | z3, ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS valgrind)
include(CPack)
