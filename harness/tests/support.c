#include "tests/support.h"

#include <fcntl.h>
#include <fts.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 64, CANNOT_START = 127 };

static char folder[PATH_MAX];
static int first_folder;
static pid_t child;
static dat_test_result last_result;

int dat_test_enter_folder(void **state) {
    (void)state;
    const char *base = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/dat-test-XXXXXX", base ? base : "/tmp");
    first_folder = open(".", O_RDONLY | O_CLOEXEC);
    return first_folder >= 0 && mkdtemp(folder) ? chdir(folder) : -1;
}

int dat_test_leave_folder(void **state) {
    (void)state;
    if (child > 0) {
        kill(child, SIGKILL);
        dat_test_wait();
    }
    int status = fchdir(first_folder) | close(first_folder);
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk) return -1;
    for (FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info != FTS_D) status |= remove(entry->fts_path);
    return status | fts_close(walk);
}

const char *dat_test_backend(void) {
    const char *name = getenv("DAT_TEST_BACKEND");
    return name ? name : "cpu";
}

void dat_test_write(const char *path, const char *format, ...) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    assert_int_equal(fclose(file), 0);
}

int dat_test_count(const char *text, const char *part) {
    int found = 0;
    for (; (text = strstr(text, part)); ++text) ++found;
    return found;
}

bool dat_test_exists(const char *path) { return access(path, F_OK) == 0; }

static _Noreturn void become_program(int (*program_main)(int, char **), const char *command) {
    static char words[4096];
    char *argv[MAX_WORDS + 1] = {0};
    int argc = 0;
    snprintf(words, sizeof words, "%s", command);
    for (char *word = strtok(words, " "); word && argc < MAX_WORDS; word = strtok(NULL, " ")) argv[argc++] = word;
    dup2(open("stdout.txt", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    dup2(open("stderr.txt", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    // cmocka's handler would carry on with the other tests in this process.
    signal(SIGSEGV, SIG_DFL);
    if (program_main) exit(program_main(argc, argv));

    char self[PATH_MAX] = "", program[2 * PATH_MAX];
    if (argc == 0 || readlink("/proc/self/exe", self, sizeof self - 1) < 0) _exit(CANNOT_START);
    snprintf(program, sizeof program, "%s/../bin/%s", dirname(self), argv[0]);
    execv(program, argv);
    perror(program);
    _exit(CANNOT_START);
}

pid_t dat_test_start(int (*program_main)(int argc, char **argv), const char *command) {
    dat_test_write("stdout.txt", "%s", "");
    dat_test_write("stderr.txt", "%s", "");
    fflush(NULL);
    child = fork();
    assert_true(child >= 0);
    if (child == 0) become_program(program_main, command);
    return child;
}

static void read_output(const char *path, char *text, size_t capacity) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, capacity - 1, file)] = '\0';
    fclose(file);
}

void dat_test_await_err(const char *text) {
    for (;; usleep(2000)) {
        siginfo_t ended = {0};
        assert_int_equal(waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT), 0);
        read_output("stderr.txt", last_result.err, sizeof last_result.err);
        if (strstr(last_result.err, text)) return;
        if (ended.si_pid) fail_msg("the program ended without printing '%s':\n%s", text, last_result.err);
    }
}

void dat_test_await_file(const char *path) {
    for (siginfo_t ended = {0}; !ended.si_pid && !dat_test_exists(path); usleep(200))
        assert_int_equal(waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT), 0);
}

const dat_test_result *dat_test_wait(void) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    child = 0;
    last_result.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    read_output("stdout.txt", last_result.out, sizeof last_result.out);
    read_output("stderr.txt", last_result.err, sizeof last_result.err);
    return &last_result;
}

const dat_test_result *dat_test_run(const char *command, ...) {
    char line[4096];
    va_list arguments;
    va_start(arguments, command);
    vsnprintf(line, sizeof line, command, arguments);
    va_end(arguments);
    dat_test_start(NULL, line);
    return dat_test_wait();
}

void dat_test_check_exit(const dat_test_result *result, int status, const char *text, const char *file, int line) {
    if (result->status == status && (strstr(result->out, text) || strstr(result->err, text))) return;
    fprintf(stderr, "expected status %d and '%s', got status %d and:\n%s%s", status, text, result->status, result->out,
            result->err);
    _fail(file, line);
}

static dat_run_reader *open_run(const char *path) {
    dat_run_reader *reader = dat_run_reader_open(path);
    if (!reader) fail_msg("%s", dat_run_file_error());
    return reader;
}

const char *dat_test_attribute(const char *path, const char *name) {
    static char *text;
    free(text);
    text = NULL;
    dat_run_reader *reader = open_run(path);
    text = dat_run_reader_attribute(reader, name);
    dat_run_reader_close(reader);
    if (!text) fail_msg("%s", dat_run_file_error());
    return text;
}

static void reread_table(const char *path, const char *dataset, dat_run_table *table) {
    dat_run_table_free(table);
    *table = (dat_run_table){0};
    dat_run_reader *reader = open_run(path);
    bool found = dat_run_reader_table(reader, dataset, table);
    dat_run_reader_close(reader);
    if (!found) fail_msg("%s", dat_run_file_error());
    for (int64_t i = 0; i < table->rows * table->width; i++)
        if (isinf(table->values[i])) fail_msg("%s of %s holds %g", dataset, path, table->values[i]);
}

const dat_run_table *dat_test_table(const char *path, const char *dataset) {
    static dat_run_table table;
    reread_table(path, dataset, &table);
    return &table;
}

double dat_test_last(const char *path, const char *dataset) {
    static dat_run_table table;
    reread_table(path, dataset, &table);
    assert_true(table.rows > 0);
    return table.values[table.rows * table.width - 1];
}
