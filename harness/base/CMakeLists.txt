set(git_commit_source ${CMAKE_CURRENT_BINARY_DIR}/git_commit.c)
add_custom_target(dat_git_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=${git_commit_source}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/git_commit.cmake
  BYPRODUCTS ${git_commit_source}
  COMMENT "Reading the git commit"
  VERBATIM)

add_library(dat_base STATIC
  command_line.c hardware.c interrupt.c list.c number.c progress.c suggestion.c text_file.c ${git_commit_source})
add_dependencies(dat_base dat_git_commit)
target_include_directories(dat_base PUBLIC ..)
target_link_libraries(dat_base PUBLIC dat m PRIVATE OpenMP::OpenMP_C ${CMAKE_DL_LIBS})

# Apart, for the tools that link no solver.
add_library(dat_draft STATIC draft.c)
target_include_directories(dat_draft PUBLIC ..)
target_link_libraries(dat_draft PUBLIC dat_headers)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
