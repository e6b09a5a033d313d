#include "base/object.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

// Deeper than any legal chain of parents; it guards the stack.
enum { MAX_FREEZE_DEPTH = 1100 };

static atomic_uint_fast64_t last_serial;
// Counts edits that outdated a frozen copy. While it stands still, freezing is free.
static uint64_t edit_count = 1;

// The objects that a field refers to; entries may be NULL.
static gb_object **children(const gb_object *object, const gb_field *field, size_t *count) {
    if (field->type == GB_FIELD_LIST) {
        gb_list *list = gb_field_slot(object, field);
        *count = list->count;
        return list->items;
    }
    *count = field->type >= GB_FIELD_TEXT;
    return gb_field_slot(object, field);
}

static void start(gb_object *object, const gb_class *class) {
    memset(object, 0, sizeof *object);
    object->class = class;
    object->serial = atomic_fetch_add(&last_serial, 1) + 1;
    atomic_init(&object->references, 1);
    atomic_init(&object->watchers, 1);
}

static void set_default(gb_object *object, const gb_field *field) {
    void *slot = gb_field_slot(object, field);
    if (field->type == GB_FIELD_FLAG) *(bool *)slot = field->initial[0] != 0;
    if (field->type == GB_FIELD_INTEGER || field->type == GB_FIELD_CHOICE) *(int *)slot = (int)field->initial[0];
    if (field->type == GB_FIELD_NUMBERS) memcpy(slot, field->initial, gb_field_number_count(field) * sizeof(double));
}

void *gb_object_new(const gb_class *class) {
    gb_object *object = gb_allocate(1, class->size);
    if (!object) return NULL;
    start(object, class);
    for (size_t i = 0; i < class->field_count; i++) set_default(object, &class->fields[i]);
    return object;
}

static void own_list(gb_list *list) {
    gb_list shared = *list;
    *list = (gb_list){0};
    if (!shared.count || !gb_reserve(&list->items, &list->capacity, shared.count, sizeof(gb_object *))) return;
    memcpy(list->items, shared.items, shared.count * sizeof(gb_object *));
    list->count = shared.count;
}

static gb_object *unless_failed(gb_object *object) {
    if (!gb_failed()) return object;
    gb_release(object);
    return NULL;
}

static gb_object *duplicate(const gb_object *object) {
    const gb_class *class = object->class;
    gb_object *clone = gb_allocate_raw(1, class->size);
    if (!clone) return NULL;
    memcpy(clone, object, class->size);
    start(clone, class);
    for (const gb_field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field->type == GB_FIELD_LIST) own_list(gb_field_slot(clone, field));
        size_t count;
        gb_object **items = children(clone, field, &count);
        for (size_t i = 0; i < count; i++) gb_retain(items[i]);
    }
    return unless_failed(clone);
}

gb_object *gb_clone(const gb_object *object) {
    gb_object *clone = duplicate(object);
    if (clone) clone->frozen = gb_retain(object->frozen); // the same contents, so renderers keep what they made of it
    return clone;
}

gb_object *gb_retain(const gb_object *object) {
    gb_object *mutable = (gb_object *)object;
    if (mutable) atomic_fetch_add_explicit(&mutable->references, 1, memory_order_relaxed);
    return mutable;
}

static void drop(gb_object *object, gb_object **dead) {
    if (!object || atomic_fetch_sub(&object->references, 1) != 1) return;
    object->next_dead = *dead;
    *dead = object;
}

// A work list instead of recursion: a long chain of parents must not overflow the stack.
void gb_release(const gb_object *object) {
    gb_object *dead = NULL;
    drop((gb_object *)object, &dead);
    while (dead) {
        gb_object *current = dead;
        const gb_class *class = current->class;
        dead = current->next_dead;
        drop(current->frozen, &dead);
        for (const gb_field *field = class->fields; field < class->fields + class->field_count; field++) {
            size_t count;
            gb_object **items = children(current, field, &count);
            for (size_t i = 0; i < count; i++) drop(items[i], &dead);
            if (field->type == GB_FIELD_LIST) free(items);
        }
        if (class->finish) class->finish(current);
        gb_unwatch(current);
    }
}

void gb_watch(const gb_object *object) {
    atomic_fetch_add(&((gb_object *)object)->watchers, 1);
}

void gb_unwatch(const gb_object *object) {
    if (atomic_fetch_sub(&((gb_object *)object)->watchers, 1) == 1) free((gb_object *)object);
}

bool gb_is_alive(const gb_object *object) {
    return atomic_load(&((gb_object *)object)->references) > 0;
}

void gb_object_edited(gb_object *object) {
    if (!object->frozen) return;
    gb_release(object->frozen);
    object->frozen = NULL;
    edit_count++;
}

static gb_object *frozen_copy(gb_object *object, int depth);

static bool copy_is_current(const gb_object *object, int depth) {
    const gb_class *class = object->class;
    for (const gb_field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field->type < GB_FIELD_OBJECT) continue;
        size_t count;
        gb_object **copies = children(object->frozen, field, &count);
        gb_object **items = children(object, field, &count);
        for (size_t i = 0; i < count; i++)
            if (frozen_copy(items[i], depth + 1) != copies[i]) return false;
    }
    return true;
}

static gb_object *make_copy(const gb_object *object, int depth) {
    gb_object *copy = duplicate(object);
    if (!copy) return NULL;
    const gb_class *class = copy->class;
    for (const gb_field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field->type < GB_FIELD_OBJECT) continue;
        size_t count;
        gb_object **items = children(copy, field, &count);
        for (size_t i = 0; i < count; i++) {
            gb_object *live = items[i];
            items[i] = gb_retain(frozen_copy(live, depth + 1));
            gb_release(live);
        }
    }
    copy->is_frozen = true;
    return unless_failed(copy);
}

// Borrowed from the object.
static gb_object *frozen_copy(gb_object *object, int depth) {
    if (!object || object->is_frozen) return object;
    if (object->frozen && object->checked_at == edit_count) return object->frozen;
    if (depth > MAX_FREEZE_DEPTH) gb_fail(GB_ERROR_VALUE, "nodes are nested too deeply; flatten the hierarchy");
    if (gb_failed()) return NULL;
    if (!object->frozen || !copy_is_current(object, depth)) {
        gb_object *copy = make_copy(object, depth);
        if (!copy) return NULL;
        gb_release(object->frozen);
        object->frozen = copy;
    }
    object->checked_at = edit_count;
    return object->frozen;
}

void *gb_freeze(gb_object *object) {
    return gb_retain(frozen_copy(object, 0));
}

bool gb_expect(const gb_object *object, const gb_class *class, const char *argument) {
    if (object && object->class == class) return true;
    return gb_fail(GB_ERROR_TYPE, "%s must be a %s, not %s", argument, class->kind,
                   object ? object->class->kind : "None");
}
