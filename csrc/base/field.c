// Setting and getting fields by name, with the checks that their table rows ask for.
#include "base/block.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/shape.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

enum { MAX_ASSIGNMENTS = 64 };

// A field's value, outside its object.
typedef union {
    bool flag;
    int integer;
    double numbers[16];
    gb_object *object;
    gb_list list;
} stored;

size_t gb_field_number_count(const gb_field *field) {
    gb_array layout = gb_shape_fixed(field->shape);
    return gb_array_length(&layout);
}

static size_t stored_size(const gb_field *field) {
    switch (field->type) {
    case GB_FIELD_FLAG:
        return sizeof(bool);
    case GB_FIELD_INTEGER:
    case GB_FIELD_CHOICE:
        return sizeof(int);
    case GB_FIELD_NUMBERS:
        return gb_field_number_count(field) * sizeof(double);
    case GB_FIELD_LIST:
        return sizeof(gb_list);
    default:
        return sizeof(gb_object *);
    }
}

static const gb_field *find_field(const gb_object *object, const char *name) {
    const gb_class *class = object->class;
    for (size_t i = 0; i < class->field_count; i++)
        if (class->fields[i].name[0] == name[0] && !strcmp(class->fields[i].name, name)) return &class->fields[i];
    gb_fail(GB_ERROR_TYPE, "a %s has no field '%s'", class->kind, name);
    return NULL;
}

const char *gb_field_name(const gb_object *object, size_t index) {
    return index < object->class->field_count ? object->class->fields[index].name : NULL;
}

static bool wrong_type(const gb_field *field, const char *wanted, const gb_value *value) {
    static const char *const given[] = {"None",     "a bool",   "an integer", "a float",
                                        "a string", "an array", "",           "a list"};
    return gb_fail(GB_ERROR_TYPE, "%s must be %s%s, not %s%s", field->name, wanted, field->optional ? " or None" : "",
                   value->type == GB_OBJECT ? "a " : "",
                   value->type == GB_OBJECT ? value->object->class->kind : given[value->type]);
}

static bool check_number(const gb_field *field, double number) {
    bool bounded = field->min != field->max;
    double min = bounded ? field->min : -GB_HUGE, max = bounded ? field->max : GB_HUGE;
    if (number >= min && number <= max) return true;
    if (!isfinite(number)) return gb_fail(GB_ERROR_VALUE, "%s must be finite, not %g", field->name, number);
    if (max >= GB_HUGE && number < min)
        return gb_fail(GB_ERROR_VALUE, "%s must be at least %.10g, not %.10g", field->name, min, number);
    return gb_fail(GB_ERROR_VALUE, "%s must be between %.10g and %.10g, not %.10g", field->name, min, max, number);
}

static int choice_index(const gb_field *field, const char *word) {
    for (int i = 0; field->choices[i]; i++)
        if (*word && !strcmp(field->choices[i], word)) return i;
    return -1;
}

static bool not_a_choice(const gb_field *field, gb_status status, const char *word) {
    gb_text choices = {0};
    for (const char *const *choice = field->choices; *choice; choice++)
        gb_text_join(&choices, ", ", **choice ? *choice : "None");
    gb_fail(status, "%s must be one of: %s; not '%s'", field->name, gb_text_chars(&choices), word);
    gb_text_free(&choices);
    return false;
}

static bool check_kind(const gb_field *field, const gb_object *object) {
    return choice_index(field, object->class->kind) >= 0 || not_a_choice(field, GB_ERROR_TYPE, object->class->kind);
}

static bool parse_numbers(const gb_field *field, const gb_value *value, stored *out) {
    if (!field->shape) {
        if (value->type != GB_NUMBER && value->type != GB_INTEGER) return wrong_type(field, "a number", value);
        out->numbers[0] = value->number;
        return check_number(field, value->number);
    }
    if (value->type != GB_ARRAY) return wrong_type(field, "an array", value);
    if (!gb_shape_check(field->name, field->shape, &value->array)) return false;
    size_t count = gb_array_length(&value->array);
    gb_array_read(&value->array, 0, count, out->numbers);
    for (size_t i = 0; i < count; i++)
        if (!check_number(field, out->numbers[i])) return false;
    return true;
}

static bool parse_array(const gb_field *field, const gb_value *value, stored *out) {
    if (value->type != GB_ARRAY) return wrong_type(field, "an array", value);
    if (field->shape && !gb_shape_check(field->name, field->shape, &value->array)) return false;
    bool kept = field->keeps & (1U << value->array.dtype);
    gb_block *block = gb_block_convert(&value->array, kept ? value->array.dtype : field->dtype);
    if (!block) return false;
    out->object = &block->base;
    if (field->allows_nan) return true;
    if (!block->is_finite) return gb_fail(GB_ERROR_VALUE, "%s must be finite, but holds NaN or infinity", field->name);
    if (!check_number(field, block->low) || !check_number(field, block->high)) return false;
    return block->is_whole || gb_fail(GB_ERROR_VALUE, "%s must hold whole numbers that fit in 32 bits", field->name);
}

static bool add_to_list(const gb_field *field, gb_list *list, gb_object *item) {
    if (!check_kind(field, item)) return false;
    if (field->max > 0 && (double)list->count >= field->max)
        return gb_fail(GB_ERROR_VALUE, "too many %s: the limit is %.0f", field->name, field->max);
    if (!gb_reserve(&list->items, &list->capacity, list->count + 1, sizeof(gb_object *))) return false;
    list->items[list->count++] = gb_retain(item);
    return true;
}

static bool parse_list(const gb_field *field, const gb_value *value, stored *out) {
    if (value->type != GB_LIST) return wrong_type(field, "a list", value);
    for (size_t i = 0; i < value->count; i++)
        if (!add_to_list(field, &out->list, value->items[i])) return false;
    return true;
}

// `out` starts zeroed, and needs `discard` whatever the result.
static bool parse(const gb_field *field, const gb_value *value, stored *out) {
    if (value->type == GB_NONE && field->optional) {
        if (field->type == GB_FIELD_INTEGER) out->integer = -1;
        if (field->type == GB_FIELD_NUMBERS) out->numbers[0] = NAN;
        return true;
    }
    switch (field->type) {
    case GB_FIELD_FLAG:
        out->flag = value->number != 0;
        return value->type == GB_FLAG || wrong_type(field, "True or False", value);
    case GB_FIELD_INTEGER:
        if (value->type != GB_INTEGER) return wrong_type(field, "an integer", value);
        if (!check_number(field, value->number)) return false;
        out->integer = (int)value->number;
        return true;
    case GB_FIELD_CHOICE:
        if (value->type != GB_TEXT) return wrong_type(field, "a string", value);
        out->integer = choice_index(field, value->text);
        return out->integer >= 0 || not_a_choice(field, GB_ERROR_VALUE, value->text);
    case GB_FIELD_TEXT:
        if (value->type != GB_TEXT) return wrong_type(field, "a string", value);
        out->object = (gb_object *)gb_block_from_text(value->text);
        return out->object;
    case GB_FIELD_OBJECT:
        if (value->type != GB_OBJECT) return wrong_type(field, field->choices[0], value);
        out->object = gb_retain(value->object);
        return check_kind(field, value->object);
    case GB_FIELD_NUMBERS:
        return parse_numbers(field, value, out);
    case GB_FIELD_ARRAY:
        return parse_array(field, value, out);
    default:
        return parse_list(field, value, out);
    }
}

static void discard(const gb_field *field, stored *value) {
    if (field->type == GB_FIELD_LIST) {
        for (size_t i = 0; i < value->list.count; i++) gb_release(value->list.items[i]);
        free(value->list.items);
    } else if (field->type >= GB_FIELD_TEXT) {
        gb_release(value->object);
    }
}

static void exchange(gb_object *object, const gb_field *field, stored *value) {
    stored old;
    size_t size = stored_size(field);
    memcpy(&old, gb_field_slot(object, field), size);
    memcpy(gb_field_slot(object, field), value, size);
    memcpy(value, &old, size);
}

bool gb_set(gb_object *object, const gb_assignment *assignments, size_t count) {
    if (count > MAX_ASSIGNMENTS) return gb_fail(GB_ERROR_VALUE, "too many assignments at once");
    const gb_field *fields[MAX_ASSIGNMENTS];
    stored values[MAX_ASSIGNMENTS];
    size_t parsed = 0;
    bool ok = true;
    while (ok && parsed < count) {
        fields[parsed] = find_field(object, assignments[parsed].field);
        ok = fields[parsed];
        if (!ok) break;
        memset(&values[parsed], 0, sizeof(stored));
        ok = parse(fields[parsed], &assignments[parsed].value, &values[parsed]);
        parsed++;
    }
    if (ok) {
        for (size_t i = 0; i < count; i++) exchange(object, fields[i], &values[i]);
        ok = !object->class->settle || object->class->settle(object);
        for (size_t i = count; !ok && i-- > 0;) exchange(object, fields[i], &values[i]);
    }
    if (ok) gb_object_edited(object);
    for (size_t i = 0; i < parsed; i++) discard(fields[i], &values[i]);
    return ok;
}

bool gb_append(gb_object *object, const char *name, gb_object *item) {
    const gb_field *field = find_field(object, name);
    if (!field) return false;
    if (field->type != GB_FIELD_LIST) return gb_fail(GB_ERROR_TYPE, "%s is not a list", name);
    if (!add_to_list(field, gb_field_slot(object, field), item)) return false;
    gb_object_edited(object);
    return true;
}

static gb_value read_numbers(const gb_field *field, double *numbers) {
    if (isnan(numbers[0])) return (gb_value){.type = GB_NONE};
    if (!field->shape) return (gb_value){.type = GB_NUMBER, .number = numbers[0]};
    gb_value value = {.type = GB_ARRAY, .array = gb_shape_fixed(field->shape)};
    value.array.data = numbers;
    return value;
}

static gb_value read_reference(const gb_field *field, gb_object *child) {
    if (!child) return (gb_value){.type = GB_NONE};
    if (field->type == GB_FIELD_TEXT) return (gb_value){.type = GB_TEXT, .text = gb_chars((gb_block *)child)};
    if (field->type == GB_FIELD_OBJECT) return (gb_value){.type = GB_OBJECT, .object = child};
    return (gb_value){.type = GB_ARRAY, .array = ((gb_block *)child)->array, .object = child};
}

static gb_value read_field(const gb_field *field, void *slot) {
    switch (field->type) {
    case GB_FIELD_FLAG:
        return (gb_value){.type = GB_FLAG, .number = *(bool *)slot};
    case GB_FIELD_INTEGER:
        return (gb_value){.type = field->optional && *(int *)slot < 0 ? GB_NONE : GB_INTEGER, .number = *(int *)slot};
    case GB_FIELD_CHOICE: {
        const char *word = field->choices[*(int *)slot];
        return (gb_value){.type = *word ? GB_TEXT : GB_NONE, .text = word};
    }
    case GB_FIELD_NUMBERS:
        return read_numbers(field, slot);
    case GB_FIELD_LIST:
        return (gb_value){.type = GB_LIST, .items = ((gb_list *)slot)->items, .count = ((gb_list *)slot)->count};
    default:
        return read_reference(field, *(gb_object **)slot);
    }
}

bool gb_get(const gb_object *object, const char *name, gb_value *value) {
    const gb_field *field = find_field(object, name);
    if (field) *value = read_field(field, gb_field_slot(object, field));
    return field;
}
