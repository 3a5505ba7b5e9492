// Preloaded into the program, this spoils its nth write, sync or rename of a file, and says so. FAULT holds a kind,
// that n, and the percentage of a spoilt write that still gets through.
//
//   f  That call fails.
//   s  It is cut short, and every later write fails, as on a full disk.
//   k  It is cut short, and the program is killed.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static char kind;
static int nth, percent;
static atomic_int calls;
static atomic_bool is_full;

__attribute__((constructor)) static void read_fault(void) {
    sscanf(getenv("FAULT"), "%c %d %d", &kind, &nth, &percent);
}

static bool strikes(void) {
    if (calls++ != nth) return false;
    syscall(SYS_write, STDERR_FILENO, "struck\n", 7);
    is_full = kind == 's';
    return true;
}

static int fail(void) {
    if (kind == 'k') raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

ssize_t write(int file, const void *bytes, size_t length) {
    struct stat found;
    bool is_file = fstat(file, &found) == 0 && S_ISREG(found.st_mode);
    if (is_file && is_full) return fail();
    if (!is_file || !strikes()) return syscall(SYS_write, file, bytes, length);

    ssize_t written = kind == 'f' ? 0 : syscall(SYS_write, file, bytes, length * percent / 100);
    return kind == 's' && written > 0 ? written : fail();
}

int fsync(int file) { return strikes() ? fail() : 0; }

int fdatasync(int file) { return fsync(file); }

int rename(const char *from, const char *to) {
    int (*real)(const char *, const char *) = dlsym(RTLD_NEXT, "rename");
    return strikes() ? fail() : real(from, to);
}
