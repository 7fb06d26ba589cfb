dat_add_test(test_audit_frame dat_audit dat_tool_fixture OpenMP::OpenMP_C)
add_dependencies(test_audit_frame dat-audit)
dat_add_test(test_audit_leg dat_audit dat_tool_fixture)
