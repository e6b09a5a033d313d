// Reference-counted objects whose fields are declared once, in a table.
#pragma once

#include "gbuffer.h"

#include <stdatomic.h>
#include <stdint.h>

typedef enum {
    GB_FIELD_FLAG,    // bool
    GB_FIELD_INTEGER, // int; None is -1
    GB_FIELD_CHOICE,  // int: an index into `choices`; None is choice 0
    GB_FIELD_NUMBERS, // doubles in the given shape; None is NaN in the first
    GB_FIELD_TEXT,    // gb_block *
    GB_FIELD_ARRAY,   // gb_block *
    GB_FIELD_OBJECT,  // a pointer to an object of one of the kinds in `choices`
    GB_FIELD_LIST,    // gb_list of such objects
} gb_field_type;

typedef struct {
    const char *name;
    size_t offset;
    // Such as "3", "4,4" or "N,3|4": a letter is any length. Alternatives are separated by ";". NULL is a scalar.
    const char *shape;
    const char *const *choices; // ends with NULL
    double initial[16];
    double min, max; // both zero: any finite value
    gb_field_type type;
    gb_dtype dtype;  // what an array is stored as...
    unsigned keeps;  // ...unless its own dtype's bit is set here
    bool optional;   // takes None
    bool allows_nan; // an array may hold values that are not finite
} gb_field;

#define GB_FIELD(owner, member, kind) .name = #member, .offset = offsetof(owner, member), .type = GB_FIELD_##kind
#define GB_CHOICES(...)                \
    .choices = (const char *const[]) { \
        __VA_ARGS__, NULL              \
    }
#define GB_IDENTITY_MATRIX .shape = "4,4", .initial = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}
#define GB_FIELDS(table) .fields = (table), .field_count = sizeof(table) / sizeof((table)[0])
// The largest magnitude of any number: its square is still a float32.
#define GB_HUGE 1e18

typedef struct {
    const char *kind;
    size_t size;
    const gb_field *fields;
    size_t field_count;
    // Checks the fields against each other after an edit and, if they agree, updates what is derived from them.
    bool (*settle)(gb_object *object);
    // Frees what the fields do not cover.
    void (*finish)(gb_object *object);
} gb_class;

struct gb_object {
    const gb_class *class;
    atomic_size_t references;
    atomic_size_t watchers; // keep the struct, but not the contents, alive; all references together count as one
    uint64_t serial;        // never reused
    bool is_frozen;
    gb_object *frozen;   // the latest frozen copy, while no edit has outdated it
    uint64_t checked_at; // the edit count when that copy was last found current
    gb_object *next_dead;
};

typedef struct {
    gb_object **items;
    size_t count, capacity;
} gb_list;

// An object with its fields' defaults.
void *gb_object_new(const gb_class *class);

// A reference to a deep copy that never changes. Parts that were not edited share their earlier copies, so a frozen
// object's serial stands for its contents, and any thread may read it.
void *gb_freeze(gb_object *object);
// Must follow every edit.
void gb_object_edited(gb_object *object);

// Fails with a type error that names `argument` unless the object is of that class.
bool gb_expect(const gb_object *object, const gb_class *class, const char *argument);

// A watcher learns that an object has gone without keeping it alive.
void gb_watch(const gb_object *object);
void gb_unwatch(const gb_object *object);
bool gb_is_alive(const gb_object *object);

// Where a field lives in an object.
static inline void *gb_field_slot(const gb_object *object, const gb_field *field) {
    return (char *)object + field->offset;
}

// How many doubles a GB_FIELD_NUMBERS holds.
size_t gb_field_number_count(const gb_field *field);
