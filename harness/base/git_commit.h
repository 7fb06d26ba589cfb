#ifndef DAT_HARNESS_GIT_COMMIT_H
#define DAT_HARNESS_GIT_COMMIT_H

// The commit that was built, with "-dirty" if tracked files had changed, or "unknown" outside a git checkout.
extern const char dat_git_commit[];

#endif
