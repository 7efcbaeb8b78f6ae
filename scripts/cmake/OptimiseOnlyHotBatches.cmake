# For the preset `sanitizers`, as CMAKE_PROJECT_INCLUDE. The other batches would take longer to
# optimise than the tests spend in them.
function(everyn_optimise_hot_batches)
  foreach(batch model engine functions kernels counter games checkers statistics machine)
    if(TARGET everyn_batch_${batch})
      target_compile_options(everyn_batch_${batch} PRIVATE -O1)
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL everyn_optimise_hot_batches)
