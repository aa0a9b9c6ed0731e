#include "schema/node.h"

const Rule *node_rule(const Node *node, KeywordId keyword) {
    for (size_t i = 0; i < node->rule_count; i++)
        if (node->rules[i].keyword == keyword)
            return &node->rules[i];
    return NULL;
}

const Node *rule_property(const Rule *properties, Str key) {
    const Member *member = properties ? value_member(properties->argument, key) : NULL;
    return member ? properties->nodes[member - properties->argument->members] : NULL;
}

unsigned rule_kinds(const Rule *rule) {
    if (rule->keyword == KEYWORD_TYPE)
        return (rule->types & ALL_KINDS) | (rule->types & INTEGER_BIT ? KIND_BIT(VALUE_NUMBER) : 0);
    if (rule->keyword == KEYWORD_CONST)
        return KIND_BIT(rule->argument->kind);
    unsigned kinds = 0;
    if (rule->keyword == KEYWORD_ENUM)
        for (size_t i = 0; i < rule->argument->count; i++)
            kinds |= KIND_BIT(rule->argument->items[i]->kind);
    return kinds;
}

bool rule_lists(const Rule *rule, const Value *value) {
    if (rule->keyword == KEYWORD_CONST)
        return value_equal(rule->argument, value);
    return value_index_find(rule->choices, rule->argument, value) < rule->argument->count;
}

const Rule *node_leading_items(const Node *node) {
    const Rule *items = node_rule(node, KEYWORD_OLD_ITEMS);
    return items && items->argument->kind == VALUE_ARRAY ? items : node_rule(node, KEYWORD_PREFIX_ITEMS);
}

const Rule *node_other_items(const Node *node) {
    const Rule *items = node_rule(node, KEYWORD_OLD_ITEMS);
    if (!items)
        return node_rule(node, KEYWORD_ITEMS);
    return items->argument->kind == VALUE_ARRAY ? node_rule(node, KEYWORD_ADDITIONAL_ITEMS) : items;
}
