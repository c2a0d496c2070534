#include "watch/journal.h"

#include "alloc.h"
#include "stat/version.h"

static struct change *change_at(struct list_link *link) {
    return LIST_MEMBER(link, change, order);
}

static struct change *add_change(struct journal *journal, struct node *node, uint64_t before) {
    struct change *change = alloc_zeroed(sizeof *change);
    *change = (struct change){.node = node, .before = before, .older = node->latest};
    if (change->older) {
        change->older->newer = change;
    }
    node->latest = change;
    list_append(&journal->changes, &change->order);
    journal->count++;
    return change;
}

static void drop_change(struct journal *journal, struct node *node, struct change *change) {
    if (change->older) {
        change->older->newer = change->newer;
    }
    if (change->newer) {
        change->newer->older = change->older;
    }
    if (node->latest == change) {
        node->latest = change->older;
    }
    list_remove(&journal->changes, &change->order);
    journal->count--;
    free(change);
}

void journal_record(struct journal *journal, struct node *node, uint64_t before) {
    struct change *latest = node->latest;
    bool edited = before != VERSION_ABSENT && node->version != VERSION_ABSENT;
    if (latest && edited && latest->before != VERSION_ABSENT) {
        // Whoever saw either of the earlier states is told "modified": one record serves both.
        before = VERSION_UNKNOWN;
        drop_change(journal, node, latest);
    } else if (latest && latest->revision > journal->sealed) {
        // Nobody saw the state in between.
        before = latest->before;
        drop_change(journal, node, latest);
    }
    if (before != node->version) {
        struct change *change = add_change(journal, node, before);
        change->revision = journal->sealed + 1;
        change->at = uv_hrtime();
    }
    journal->total++;
}

uint64_t journal_seal(struct journal *journal) {
    if (journal->total != journal->total_sealed) {
        journal->sealed++;
        journal->total_sealed = journal->total;
    }
    return journal->sealed;
}

static uint64_t version_at(const struct change *change, uint64_t revision) {
    while (change->older && change->older->revision > revision) {
        change = change->older;
    }
    return change->before;
}

static enum change_action action_between(uint64_t before, uint64_t now) {
    if (before == VERSION_ABSENT) {
        return CHANGE_CREATED;
    }
    return now == VERSION_ABSENT ? CHANGE_DELETED : CHANGE_MODIFIED;
}

void journal_since(const struct journal *journal, uint64_t revision, journal_visitor *visit,
                   void *context) {
    for (const struct change *change = change_at(journal->changes.last);
         change && change->revision > revision; change = change_at(change->order.previous)) {
        if (change->newer || change->node->hidden) {
            continue;
        }
        uint64_t before = version_at(change, revision);
        uint64_t now = change->node->version;
        if (before != now) {
            visit(context, change, action_between(before, now));
        }
    }
}

void journal_forget(struct journal *journal, struct tree *tree, uint64_t revision) {
    struct change *next = NULL;
    for (struct change *oldest = change_at(journal->changes.first);
         oldest && oldest->revision <= revision; oldest = next) {
        next = change_at(oldest->order.next);
        struct node *node = oldest->node;
        drop_change(journal, node, oldest);
        tree_release(tree, node);
    }
}
