add_library(dat_run_file STATIC bookmark.c dataset.c error.c preamble.c reader.c writer.c)
target_link_libraries(dat_run_file PUBLIC dat_headers PRIVATE HDF5::HDF5 PkgConfig::ZLIB m)
target_include_directories(dat_run_file PUBLIC ..)

add_executable(dat-table table_main.c)
target_link_libraries(dat-table PRIVATE dat_run_file)
target_compile_definitions(dat-table PRIVATE DAT_VERSION="${PROJECT_VERSION}")

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
