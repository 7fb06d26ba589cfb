# The programs that are one file each. A larger one has a folder of its own.
add_executable(dat-run run_main.c)
target_link_libraries(dat-run PRIVATE dat_harness dat_scene_file)

# These only read run files, so they link no solver.
add_executable(dat-audit audit_main.c)
target_link_libraries(dat-audit PRIVATE dat_audit dat_run_file)
add_executable(dat-table table_main.c)
target_link_libraries(dat-table PRIVATE dat_run_file)
add_executable(dat-xdmf xdmf_main.c)
target_link_libraries(dat-xdmf PRIVATE dat_view)
foreach(tool dat-audit dat-table dat-xdmf)
  target_compile_definitions(${tool} PRIVATE DAT_VERSION="${PROJECT_VERSION}")
endforeach()
