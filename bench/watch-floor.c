// The least that any watcher must do to be ready, on one thread: watch and list every directory and
// stat every file, keeping nothing. Prints the time that took in milliseconds, then answers each
// line of input with an empty line once the event queue is drained.
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static int crawl(int events, const char *path) {
    if (inotify_add_watch(events, path, IN_CREATE | IN_DELETE | IN_MOVE | IN_MODIFY) < 0) {
        return -1;
    }
    DIR *directory = opendir(path);
    if (!directory) {
        return -1;
    }
    int result = 0;
    for (const struct dirent *entry; result == 0 && (entry = readdir(directory));) {
        if (entry->d_type != DT_DIR) {
            struct stat info;
            result = fstatat(dirfd(directory), entry->d_name, &info, AT_SYMLINK_NOFOLLOW);
        } else if (entry->d_name[0] != '.' && strcmp(entry->d_name, "node_modules") != 0) {
            char child[PATH_MAX];
            snprintf(child, sizeof child, "%s/%s", path, entry->d_name);
            result = crawl(events, child);
        }
    }
    closedir(directory);
    return result;
}

int main(int argc, char **argv) {
    double start = now_ms();
    int events = inotify_init1(IN_NONBLOCK);
    if (argc != 2 || crawl(events, argv[1]) < 0) {
        perror("bench-watch-floor ROOT");
        return 1;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%f\n", now_ms() - start);
    for (char buffer[1 << 16]; fgets(buffer, sizeof buffer, stdin);) {
        while (read(events, buffer, sizeof buffer) > 0) {
        }
        puts("");
    }
    return 0;
}
