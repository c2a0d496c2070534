// A doubly linked list whose links are embedded in its members. All zeros is an empty list.
#pragma once

#include <stddef.h>

struct list_link {
    struct list_link *next, *previous;
};

struct list {
    struct list_link *first, *last;
};

// The struct that holds `link` as its `field`; NULL if `link` is.
#define LIST_MEMBER(link, type, field)                                                             \
    ((struct type *)list_member(link, offsetof(struct type, field)))

// Declares `name`, a pointer to a `struct type`, for each member. None may be removed meanwhile.
#define LIST_EACH(name, list, type, field)                                                         \
    for (struct type * (name) = LIST_MEMBER((list)->first, type, field); name;                     \
         (name) = LIST_MEMBER((name)->field.next, type, field))

static inline void *list_member(struct list_link *link, size_t offset) {
    return link ? (char *)link - offset : NULL;
}

static inline void list_append(struct list *list, struct list_link *link) {
    *link = (struct list_link){.previous = list->last};
    if (list->last) {
        list->last->next = link;
    } else {
        list->first = link;
    }
    list->last = link;
}

static inline void list_remove(struct list *list, struct list_link *link) {
    if (link->previous) {
        link->previous->next = link->next;
    } else {
        list->first = link->next;
    }
    if (link->next) {
        link->next->previous = link->previous;
    } else {
        list->last = link->previous;
    }
}
