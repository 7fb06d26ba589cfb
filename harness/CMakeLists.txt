include_directories(${CMAKE_CURRENT_SOURCE_DIR})
foreach(part audit run_file render run mesh import gpu_check report timings truncate view)
  add_subdirectory(${part})
endforeach()
