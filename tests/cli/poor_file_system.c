// Preloaded into the program, this makes every file system like the poorest of a cluster: it has no
// locks, and cannot sync a folder. If NODE names this machine, it grants every lock instead, as one does that
// keeps each machine's locks to itself.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int flock(int file, int operation) {
    errno = ENOLCK;
    return getenv("NODE") ? 0 : -1;
}

int gethostname(char *name, size_t length) {
    snprintf(name, length, "%s", getenv("NODE") ? getenv("NODE") : "alone");
    return 0;
}

int fsync(int file) {
    struct stat found;
    if (fstat(file, &found) == 0 && S_ISDIR(found.st_mode)) {
        errno = EINVAL;
        return -1;
    }
    int (*real)(int) = dlsym(RTLD_NEXT, "fsync");
    return real(file);
}
