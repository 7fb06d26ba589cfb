#include "base/draft.h"

#include "base/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int fail(int status, const dat_draft *draft) {
    return DAT_FAIL(status, "cannot write %s: %s", draft->name, strerror(errno));
}

static void name_draft(const char *name, dat_draft *draft) {
    struct stat earlier;
    *draft = (dat_draft){.name = name};
    const bool resolved = realpath(name, draft->target);
    // A name that is there and does not resolve is a link to a pipe, or to a file yet to be made.
    draft->direct = resolved ? stat(name, &earlier) == 0 && !S_ISREG(earlier.st_mode) : lstat(name, &earlier) == 0;
    if (draft->direct || !resolved) snprintf(draft->target, sizeof draft->target, "%s", name);
    snprintf(draft->path, sizeof draft->path, "%s%s", draft->target, draft->direct ? "" : ".part");
}

int dat_draft_start(const char *name, dat_draft *draft) {
    signal(SIGXFSZ, SIG_IGN); // So that a limit on file size fails a write, as a full disk does.
    name_draft(name, draft);
    struct stat earlier;
    const bool replaces = stat(name, &earlier) == 0;
    if (replaces && S_ISDIR(earlier.st_mode)) errno = EISDIR;
    if (replaces && (S_ISDIR(earlier.st_mode) || access(name, W_OK) != 0)) return fail(DAT_EXIT_INPUT, draft);
    if (draft->direct) return DAT_EXIT_DONE;

    unlink(draft->path);
    const int file = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) return fail(errno == ENOSPC || errno == EDQUOT ? DAT_EXIT_RESOURCE : DAT_EXIT_INPUT, draft);
    if (replaces) (void)fchmod(file, (earlier.st_mode & 0777) | S_IRUSR | S_IWUSR);
    close(file);
    return DAT_EXIT_DONE;
}

// A network file system may tell of a full disk only now.
static bool reaches_disk(const char *path) {
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) return false;
    const bool synced = fsync(file) == 0 || errno == EINVAL;
    return close(file) == 0 && synced;
}

int dat_draft_finish(const dat_draft *draft, int status) {
    if (draft->direct) return status;
    if (!status && (!reaches_disk(draft->path) || rename(draft->path, draft->target) != 0))
        status = fail(DAT_EXIT_RESOURCE, draft);
    if (status) unlink(draft->path);
    return status;
}

int dat_draft_fill(const dat_draft *draft, dat_file_writer *write, const void *content) {
    FILE *out = fopen(draft->path, "wb");
    if (!out) return fail(DAT_EXIT_RESOURCE, draft);
    write(out, content);
    const bool refused = ferror(out);
    return fclose(out) != 0 || refused ? fail(DAT_EXIT_RESOURCE, draft) : DAT_EXIT_DONE;
}

int dat_draft_write_file(const char *name, dat_file_writer *write, const void *content) {
    dat_draft draft;
    DAT_RETURN_IF_FAILED(dat_draft_start(name, &draft));
    return dat_draft_finish(&draft, dat_draft_fill(&draft, write, content));
}

void dat_draft_remove(const char *name) {
    dat_draft draft;
    name_draft(name, &draft);
    if (!draft.direct) unlink(draft.path);
}
