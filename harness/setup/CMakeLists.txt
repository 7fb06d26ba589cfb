add_library(dat_setup STATIC help.c options.c settings.c)
target_link_libraries(dat_setup PUBLIC dat_values)

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
