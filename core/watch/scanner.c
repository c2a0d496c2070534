#include "watch/scanner.h"

#include "alloc.h"
#include "os/notify_mount.h"
#include "stat/version.h"

enum {
    // libuv's pool has four threads, and other work must get a turn.
    MOST_JOBS = 3,
    // Enough to make the hand-over cheap, yet merged in well under a millisecond.
    SCANS_PER_JOB = 64,
};

struct scan {
    struct directory *directory; // NULL once it is gone.
    char *path;
    const struct notify *notify; // NULL if it is to have no watch.
    bool promised;               // It is counted in the scanner's `promised_watches`.
    int watch;                   // What notify_add gave; 0 if it was not asked.
    bool suspect;                // It is the root, or was on a shared mount when last scanned.
    bool shared;                 // It is on one now.
    uint64_t root_device;
    struct listing listing;
};

struct scan_job {
    uv_work_t work;
    struct scanner *scanner;
    size_t count;
    struct scan scans[SCANS_PER_JOB];
};

struct index_job {
    uv_work_t work;
    struct scanner *scanner;
    struct repository *repository; // NULL once it is gone.
    char *file;
    size_t id_size;
    bool fold_case;
    struct tracked tracked;
};

bool scanner_over_limit(const struct scanner *scanner) {
    return scanner->view->files > scanner->max_files ||
           scanner->view->directories - 1 > scanner->max_files;
}

static bool has_scans(const struct scanner *scanner) {
    return scanner->view->queue_length > 0 && !scanner->stopped && !scanner_over_limit(scanner);
}

static void prepare_scan(struct scanner *scanner, struct scan *scan) {
    struct view *view = scanner->view;
    struct directory *directory = view_dequeue(view);
    struct node *parent = directory->node->parent;
    char path[TREE_PATH_SIZE];
    tree_folder_path(directory->node, path);
    // Below an unwatched directory everything is scanned anyway, so a watch would be wasted.
    bool wanted = !directory->watch.id && (!parent || parent->directory->watch.id);
    bool promised =
        wanted && notify_count(view->notify) + scanner->promised_watches < scanner->max_watches;
    if (wanted && !promised) {
        scanner->shortage = SHORT_OF_BUDGET;
    }
    *scan = (struct scan){
        .directory = directory,
        .path = alloc_string(path),
        .notify = promised || directory->watch.id ? view->notify : NULL,
        .promised = promised,
        .suspect = !parent || directory->shared,
        .root_device = scanner->root_device,
    };
    directory->borrower = &scan->directory;
    scanner->promised_watches += promised;
}

// Watch first, then list: whatever the listing misses raises an event.
static void perform_scan(struct scan *scan) {
    scan->shared = scan->notify && scan->suspect && notify_mount_is_shared(scan->path);
    if (scan->notify && !scan->shared) {
        scan->watch = notify_add(scan->notify, scan->path);
    }
    scan->listing = listing_read(scan->path);
    // Files on the root's own device spare most directories the question.
    if (scan->notify && !scan->suspect && scan->listing.device != scan->root_device) {
        scan->shared = notify_mount_is_shared(scan->path);
    }
}

static void finish_scan(struct scanner *scanner, struct scan *scan) {
    struct notify *notify = scanner->view->notify;
    struct directory *directory = scan->directory;
    scanner->promised_watches -= scan->promised;
    if (scan->watch == UV_ENOSPC) {
        scanner->shortage = SHORT_OF_KERNEL_WATCHES;
    } else if (scan->watch == UV_ENOTSUP) {
        scanner->shortage = SHORT_OF_EVENTS;
    } else if (scan->shared) {
        scanner->shortage = SHORT_OF_OTHERS_EVENTS;
    }
    if (scan->watch > 0) {
        notify_adopt(notify, directory ? &directory->watch : NULL, scan->watch);
    }
    if (directory && (scan->watch <= 0 || scan->shared)) {
        notify_remove(notify, &directory->watch);
    }
    if (directory) {
        directory->borrower = NULL;
        directory->shared = scan->shared;
        if (!scanner->stopped) {
            view_merge(scanner->view, directory, &scan->listing);
        }
    }
    listing_free(&scan->listing);
    free(scan->path);
}

static void end_job(struct scanner *scanner) {
    scanner->jobs--;
    scanner_run(scanner, 0);
    if (scanner->jobs == 0) {
        scanner->on_idle(scanner);
    }
}

static void perform_scan_job(uv_work_t *work) {
    struct scan_job *job = (struct scan_job *)work;
    for (size_t i = 0; i < job->count; i++) {
        perform_scan(&job->scans[i]);
    }
}

static void finish_scan_job(uv_work_t *work, int status) {
    (void)status;
    struct scan_job *job = (struct scan_job *)work;
    struct scanner *scanner = job->scanner;
    for (size_t i = 0; i < job->count; i++) {
        finish_scan(scanner, &job->scans[i]);
    }
    free(job);
    end_job(scanner);
}

static void start_scan_job(struct scanner *scanner) {
    struct scan_job *job = alloc_zeroed(sizeof *job);
    job->scanner = scanner;
    size_t share = 1 + (scanner->view->queue_length - 1) / (MOST_JOBS - scanner->jobs);
    while (job->count < share && job->count < SCANS_PER_JOB) {
        prepare_scan(scanner, &job->scans[job->count++]);
    }
    scanner->jobs++;
    uv_queue_work(scanner->loop, &job->work, perform_scan_job, finish_scan_job);
}

static void perform_index_job(uv_work_t *work) {
    struct index_job *job = (struct index_job *)work;
    job->tracked = tracked_load(job->file, job->id_size, job->fold_case);
}

static void finish_index_job(uv_work_t *work, int status) {
    (void)status;
    struct index_job *job = (struct index_job *)work;
    struct scanner *scanner = job->scanner;
    struct repository *repository = job->repository;
    if (repository) {
        repository->borrower = NULL;
        tracked_free(&repository->scope.tracked);
        repository->scope.tracked = job->tracked;
        // A checkout writes its files before the index says that they are tracked.
        if (scanner->last_barrier < scanner->view->uncovered_at) {
            scanner->view->uncovered_at = scanner->last_barrier;
        }
        view_apply_index(scanner->view, repository->node);
    } else {
        tracked_free(&job->tracked);
    }
    free(job->file);
    free(job);
    end_job(scanner);
}

static void start_index_job(struct scanner *scanner, struct repository *repository) {
    struct index_job *job = alloc_zeroed(sizeof *job);
    job->scanner = scanner;
    job->repository = repository;
    job->file = alloc_string(repository->scope.index_file);
    job->fold_case = repository->scope.spelling.fold_case;
    job->id_size = repository->scope.id_size;
    repository->borrower = &job->repository;
    repository->scope.index_version = version_digest_at(job->file);
    scanner->jobs++;
    uv_queue_work(scanner->loop, &job->work, perform_index_job, finish_index_job);
}

void scanner_run(struct scanner *scanner, uint64_t patience) {
    uint64_t deadline = uv_hrtime() + patience;
    while (has_scans(scanner) && uv_hrtime() < deadline) {
        struct scan scan;
        prepare_scan(scanner, &scan);
        perform_scan(&scan);
        finish_scan(scanner, &scan);
    }
    LIST_EACH(repository, &scanner->view->repositories, repository, link) {
        const struct scope *scope = &repository->scope;
        if (scope->index_needed && scope->index_version == VERSION_UNKNOWN && !scanner->stopped &&
            scanner->jobs < MOST_JOBS) {
            start_index_job(scanner, repository);
        }
    }
    while (has_scans(scanner) && scanner->jobs < MOST_JOBS) {
        start_scan_job(scanner);
    }
}
