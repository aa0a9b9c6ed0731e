#include "base/table.h"

struct TableSlot {
    Str key; // absent in a free slot
    union {
        void *item;
        size_t index;
    };
};

// FNV-1a, with the high bits folded into the low ones that choose a slot.
uint64_t table_hash(Str key) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < key.length; i++)
        hash = (hash ^ (unsigned char)key.data[i]) * 0x100000001b3U;
    return hash ^ (hash >> 32);
}

static struct TableSlot *slot_for(const Table *table, Str key) {
    size_t mask = table->capacity - 1;
    size_t at = table_hash(key) & mask;
    while (table->slots[at].key.data && !str_equal(table->slots[at].key, key))
        at = (at + 1) & mask;
    return &table->slots[at];
}

static const struct TableSlot *find(const Table *table, Str key) {
    const struct TableSlot *slot = table->count ? slot_for(table, key) : NULL;
    return slot && slot->key.data ? slot : NULL;
}

static void grow(Arena *arena, Table *table) {
    Table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : 16;
    table->slots = ARENA_ARRAY(arena, struct TableSlot, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key.data)
            *slot_for(table, old.slots[i].key) = old.slots[i];
}

static struct TableSlot *claim(Arena *arena, Table *table, Str key) {
    if (table->count * 4 >= table->capacity * 3)
        grow(arena, table);
    struct TableSlot *slot = slot_for(table, key);
    if (!slot->key.data) {
        slot->key = key.data ? key : STR("");
        table->count++;
    }
    return slot;
}

void *table_get(const Table *table, Str key) {
    const struct TableSlot *slot = find(table, key);
    return slot ? slot->item : NULL;
}

void table_put(Arena *arena, Table *table, Str key, void *item) {
    claim(arena, table, key)->item = item;
}

bool table_get_index(const Table *table, Str key, size_t *index) {
    const struct TableSlot *slot = find(table, key);
    if (slot)
        *index = slot->index;
    return slot;
}

void table_put_index(Arena *arena, Table *table, Str key, size_t index) {
    claim(arena, table, key)->index = index;
}
