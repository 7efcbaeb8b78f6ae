# CPack runs this. Its own search would make MPI a dependency of every sweep.
set(folder ${CPACK_EVERYN_BUILD}/shlibdeps)
file(WRITE ${folder}/debian/control "")

function(packages_for program result)
  execute_process(COMMAND dpkg-shlibdeps -O ${CPACK_EVERYN_BUILD}/${program} WORKING_DIRECTORY ${folder}
                  OUTPUT_VARIABLE line OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "shlibs:Depends=" "" line "${line}")
  set(${result} "${line}" PARENT_SCOPE)
endfunction()

packages_for(everyn CPACK_DEBIAN_PACKAGE_DEPENDS)
if(EXISTS ${CPACK_EVERYN_BUILD}/everyn-mpi)
  packages_for(everyn-mpi all)
  string(REGEX MATCH "lib[a-z]*mpi[^,]*" mpi "${all}")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", ${mpi}, mpi-default-bin")
endif()
