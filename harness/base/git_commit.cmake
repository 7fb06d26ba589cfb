# Runs at every build. OUTPUT is rewritten only when its text changes, so a commit costs one small file and the links.
set(commit unknown)
# Without this test, sources unpacked inside another repository would take its commit.
if(EXISTS "${SOURCE_DIR}/.git")
  execute_process(COMMAND git -C "${SOURCE_DIR}" rev-parse HEAD
    OUTPUT_VARIABLE head OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed)
    execute_process(COMMAND git -C "${SOURCE_DIR}" --no-optional-locks status --porcelain --untracked-files=no
      OUTPUT_VARIABLE changes)
    set(commit ${head})
    if(changes)
      string(APPEND commit -dirty)
    endif()
  endif()
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "#include \"base/git_commit.h\"

// In a section of its own and of one size, so that scripts/fingerprint.sh can leave it out.
__attribute__((section(\".dat_commit\"))) const char dat_git_commit[80] = \"${commit}\";
")
