#include "watch/view.h"

#include "alloc.h"
#include "stat/version.h"
#include "watch/alias.h"
#include "watch/filter.h"
#include "watch/worktree.h"

static const struct entry NO_RULES = {.name = ".gitignore"};

void view_queue(struct view *view, struct directory *directory) {
    directory->shallow = false;
    // A listing that is on its way dates from this round too, and has yet to be merged.
    if (!directory->queued && !directory->borrower) {
        directory->queued = true;
        list_append(&view->queue, &directory->in_queue);
        view->queue_length++;
    }
}

void view_queue_shallow(struct view *view, struct directory *directory) {
    if (!directory->queued) {
        view_queue(view, directory);
        directory->shallow = true;
    }
}

static void unqueue(struct view *view, struct directory *directory) {
    if (directory->queued) {
        directory->queued = false;
        list_remove(&view->queue, &directory->in_queue);
        view->queue_length--;
    }
}

struct directory *view_dequeue(struct view *view) {
    struct directory *directory = LIST_MEMBER(view->queue.first, directory, in_queue);
    unqueue(view, directory);
    return directory;
}

static void set_unwatched(struct view *view, struct directory *directory, bool unwatched) {
    if (unwatched && !directory->unwatched) {
        list_append(&view->unwatched, &directory->in_unwatched);
        view->lapses++;
    } else if (!unwatched && directory->unwatched) {
        list_remove(&view->unwatched, &directory->in_unwatched);
    }
    directory->unwatched = unwatched;
}

// Called with -1 before a node changes and with +1 after.
static void add_to_counts(struct view *view, const struct node *node, int step) {
    if (!node->hidden) {
        view->files += node->version ? (size_t)step : 0;
        view->directories += node->directory ? (size_t)step : 0;
    }
}

static void add_directory(struct node *node, int64_t quiet_until) {
    node->directory = alloc_zeroed(sizeof *node->directory);
    node->directory->node = node;
    node->directory->quiet_until = quiet_until;
}

static void remove_node(struct view *view, struct node *node, bool report);

// Keeps the directory itself, but nothing in it or about it.
static void empty_directory(struct view *view, struct directory *directory, bool report) {
    struct node *next = NULL;
    for (struct node *child = directory->node->first_child; child; child = next) {
        next = child->next_sibling;
        remove_node(view, child, report);
    }
    if (directory->borrower) {
        *directory->borrower = NULL;
        directory->borrower = NULL;
    }
    unqueue(view, directory);
    directory->merged = false;
    set_unwatched(view, directory, false);
    notify_remove(view->notify, &directory->watch);
    directory_set_rules(directory, &NO_RULES);
    directory_close_repository(directory, &view->repositories);
}

static void remove_directory(struct view *view, struct node *node, bool report) {
    if (node->directory) {
        empty_directory(view, node->directory, report);
        free(node->directory);
        node->directory = NULL;
    }
}

static void remove_file(struct view *view, struct node *node, bool report) {
    uint64_t before = node->version;
    node->version = VERSION_ABSENT;
    if (before && !report) {
        view->lapses++;
        node->hidden = true;
    } else if (before && !node->hidden) {
        journal_record(&view->journal, node, before);
    }
}

static void remove_node(struct view *view, struct node *node, bool report) {
    add_to_counts(view, node, -1);
    remove_directory(view, node, report);
    remove_file(view, node, report);
    tree_release(&view->tree, node);
}

static void update_directory(struct view *view, struct node *node, bool hidden,
                             int64_t quiet_until) {
    remove_file(view, node, true);
    if (!node->directory) {
        add_directory(node, quiet_until);
    } else if (node->directory->quiet_until < quiet_until) {
        node->directory->quiet_until = quiet_until;
    }
    if (hidden) {
        empty_directory(view, node->directory, false);
        node->directory->quiet_until = 0;
    } else if (!node->directory->merged) {
        view_queue(view, node->directory);
    }
}

static void update_file(struct view *view, struct node *node, const struct entry *entry,
                        bool hidden, int64_t quiet_until) {
    remove_directory(view, node, true);
    bool known = node->version && !node->hidden;
    uint64_t before = node->version;
    node->version = entry->version;
    // A write through another hard link raises its event under that name only.
    if ((known && hidden) || (entry->has_other_names && !hidden && before != entry->version)) {
        view->lapses++;
    }
    if (hidden) {
        return;
    }
    if (known && before != entry->version) {
        journal_record(&view->journal, node, before);
    } else if (!known && (!quiet_until || entry->changed > quiet_until)) {
        bool existed = quiet_until && entry->born <= quiet_until;
        journal_record(&view->journal, node, existed ? VERSION_UNKNOWN : VERSION_ABSENT);
    }
}

static struct node *update_node(struct view *view, struct directory *parent,
                                const struct entry *entry, const char *path) {
    struct node *node = tree_find_or_add(&view->tree, parent->node, entry->name);
    struct filter_verdict verdict = filter_judge(parent->node, path, entry->is_directory);
    if (entry->is_directory && node->directory && node->directory->worktree) {
        if (worktree_remains(node->directory, path)) {
            return node;
        }
        remove_directory(view, node, false); // So what has taken its place is news.
    }
    bool same_kind = entry->is_directory ? node->directory != NULL : node->version != 0;
    bool uncovered = same_kind && node->hidden && !verdict.hidden;
    int64_t quiet_until = parent->quiet_until;
    if (uncovered && view->uncovered_at > quiet_until) {
        quiet_until = view->uncovered_at;
    }

    add_to_counts(view, node, -1);
    if (entry->is_directory) {
        update_directory(view, node, verdict.hidden, quiet_until);
    } else {
        update_file(view, node, entry, verdict.hidden, quiet_until);
    }
    node->excluded = verdict.excluded;
    node->hidden = verdict.hidden;
    add_to_counts(view, node, +1);
    return node;
}

bool view_skips(const struct view *view, const struct directory *directory, const char *name) {
    for (char **skipped = view->skipped_names; *skipped; skipped++) {
        if (alias_is(directory->node, name, *skipped)) {
            return true;
        }
    }
    return false;
}

static bool exists(const struct entry *entry) {
    return entry->is_directory || entry->version != VERSION_ABSENT;
}

static bool update_rules(struct view *view, struct directory *directory, const struct entry *file) {
    bool changed = directory_set_rules(directory, file);
    if (changed && file->version && file->changed < view->uncovered_at) {
        view->uncovered_at = file->changed;
    }
    return changed;
}

// The rules come first, since they decide about the rest of the listing. Returns whether they
// have changed.
static bool merge_git_entries(struct view *view, struct directory *directory,
                              const struct listing *listing) {
    const struct entry *rules = &NO_RULES;
    bool is_repository = directory->node == view->tree.root;
    for (size_t i = 0; i < listing->count; i++) {
        const struct entry *entry = &listing->entries[i];
        if (alias_is(directory->node, entry->name, NO_RULES.name)) {
            rules = entry;
        } else if (alias_is(directory->node, entry->name, ".git")) {
            is_repository = true;
        }
    }
    bool changed = is_repository != (directory->repository != NULL);
    if (directory->merged) {
        changed = update_rules(view, directory, rules) || changed;
    } else {
        directory_set_rules(directory, rules);
    }
    if (is_repository) {
        directory_open_repository(directory, &view->repositories);
    } else {
        directory_close_repository(directory, &view->repositories);
    }
    return changed;
}

static void queue_if_directory(struct view *view, const struct node *node) {
    if (node->directory && !node->hidden) {
        view_queue(view, node->directory);
    }
}

static void merge_entries(struct view *view, struct directory *directory,
                          const struct listing *listing, bool deep) {
    char path[TREE_PATH_SIZE];
    size_t length = tree_path(directory->node, path);
    for (size_t i = 0; i < listing->count; i++) {
        const struct entry *entry = &listing->entries[i];
        struct node *node = NULL;
        if (entry->is_busy) {
            node = tree_find(&view->tree, directory->node, entry->name);
        } else if (exists(entry) && !view_skips(view, directory, entry->name)) {
            tree_path_append(path, length, entry->name);
            node = update_node(view, directory, entry, path);
        }
        if (node) {
            node->listed = true;
        }
        if (node && deep) {
            queue_if_directory(view, node);
        }
    }
}

static void remove_unlisted(struct view *view, struct directory *directory) {
    bool has_alias = false;
    struct node *next = NULL;
    for (struct node *child = directory->node->first_child; child; child = next) {
        next = child->next_sibling;
        has_alias = has_alias || (child->presumed && !child->listed);
        child->presumed = false;
        if (child->listed) {
            child->listed = false;
        } else {
            remove_node(view, child, true);
        }
    }
    // A hint meant one of these under another spelling, and there is no telling which.
    for (struct node *child = directory->node->first_child; child && has_alias;
         child = child->next_sibling) {
        queue_if_directory(view, child);
    }
}

// What events have told of its files before this listing is taken back with them.
static void leave_out(struct view *view, struct directory *directory) {
    add_to_counts(view, directory->node, -1);
    empty_directory(view, directory, false);
    directory->node->hidden = true;
}

void view_merge(struct view *view, struct directory *directory, const struct listing *listing) {
    directory->error = listing->error;
    if (listing->error) {
        notify_remove(view->notify, &directory->watch);
    }
    set_unwatched(view, directory, !directory->watch.id);
    if (listing->error) {
        return; // Not knowing is not the same as everything having been deleted.
    }
    if (worktree_recognise(directory, listing)) {
        leave_out(view, directory);
        return;
    }
    for (size_t i = 0; i < listing->count; i++) {
        tree_expect(&view->tree, directory->node, listing->entries[i].name);
    }
    bool has_new_rules = view->use_git && merge_git_entries(view, directory, listing);
    merge_entries(view, directory, listing, !directory->shallow || has_new_rules);
    remove_unlisted(view, directory);
    directory->quiet_until = 0;
    directory->merged = true;
}

void view_examine(struct view *view, struct directory *directory, const char *name, bool written) {
    // Only a listing tells whether another spelling, which may be gone by now, gives the rules.
    bool is_respelt = alias_may_be(name, NO_RULES.name) && strcmp(name, NO_RULES.name) != 0;
    if ((view->use_git && is_respelt) || alias_may_be(name, ".git")) {
        view_queue(view, directory);
    }
    if (view_skips(view, directory, name)) {
        return;
    }
    char path[TREE_PATH_SIZE];
    tree_path_append(path, tree_path(directory->node, path), name);
    struct entry entry = {.name = name};
    if (listing_examine(path, &entry) < 0) {
        view_queue(view, directory);
        return;
    }
    if (entry.is_busy) {
        return;
    }
    if (view->use_git && strcmp(name, NO_RULES.name) == 0 &&
        update_rules(view, directory, &entry)) {
        view_queue(view, directory);
    }

    struct node *node = tree_find(&view->tree, directory->node, name);
    if (exists(&entry)) {
        if (written && node && node->version == entry.version && !entry.is_directory) {
            node->version = VERSION_UNKNOWN;
        }
        queue_if_directory(view, update_node(view, directory, &entry, path));
    } else if (node) {
        remove_node(view, node, true);
    }
}

void view_refresh_repositories(struct view *view) {
    const struct scope *refreshed = NULL;
    LIST_EACH(repository, &view->repositories, repository, link) {
        struct scope *scope = &repository->scope;
        if (scope_refresh(scope, refreshed)) {
            view_queue(view, repository->node->directory);
        }
        refreshed = scope;
        if (scope->index_needed && version_digest_at(scope->index_file) != scope->index_version) {
            scope->index_version = VERSION_UNKNOWN;
        }
    }
}

// A tree can be 2,000 levels deep, so this keeps no path on its stack.
void view_apply_index(struct view *view, struct node *node) {
    struct node *next = NULL;
    for (struct node *child = node->first_child; child; child = next) {
        next = child->next_sibling;
        if (child->excluded && (child->directory || child->version) &&
            filter_hides(child) != child->hidden) {
            view_examine(view, node->directory, child->name, false);
        } else if (child->directory) {
            view_apply_index(view, child);
        }
    }
}

void view_init(struct view *view, const char *root, const char *const *skipped_names,
               bool use_git) {
    *view = (struct view){.use_git = use_git, .directories = 1, .uncovered_at = VIEW_ALWAYS_QUIET};
    size_t skipped = 0;
    while (skipped_names && skipped_names[skipped]) {
        skipped++;
    }
    view->skipped_names = alloc_zeroed((skipped + 1) * sizeof(char *));
    for (size_t i = 0; i < skipped; i++) {
        view->skipped_names[i] = alloc_string(skipped_names[i]);
    }
    tree_init(&view->tree, root);
    add_directory(view->tree.root, VIEW_ALWAYS_QUIET);
    view_queue(view, view->tree.root->directory);
}

void view_clear(struct view *view) {
    // One close is far quicker than ending each watch.
    notify_close(view->notify);
    view->notify = NULL;
    journal_forget(&view->journal, &view->tree, UINT64_MAX);
    empty_directory(view, view->tree.root->directory, false);
    tree_shrink(&view->tree);
}

void view_free(struct view *view) {
    view_clear(view);
    free(view->tree.root->directory);
    tree_free(&view->tree);
    for (char **name = view->skipped_names; *name; name++) {
        free(*name);
    }
    free(view->skipped_names);
}
