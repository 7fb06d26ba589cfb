add_library(dat_audit STATIC auditor.c box_pairs.c frame.c leg.c predicates.c separation.c slabs.c tets.c
  violations.c)
target_link_libraries(dat_audit PUBLIC dat_headers PRIVATE OpenMP::OpenMP_C m)
target_include_directories(dat_audit PUBLIC ..)
if(DAT_SANITIZE)
  target_compile_options(dat_audit PRIVATE -O2) # With less inlined it takes twice as long, and most tests audit.
endif()

if(DAT_TESTS)
  add_subdirectory(tests)
endif()
