#include "schema/closest.h"

#include "schema/fault.h"

#include <stdlib.h>
#include <string.h>

// A search only guides a guess, so it may stop early in a tangled schema.
enum { NODES_A_SEARCH = 64 };

typedef struct Candidates {
    size_t *branches, count;
    const Rule **lists; // for each, the `enum` or `const` on the key in question, or NULL
} Candidates;

typedef struct Search {
    Str key; // absent for the value itself
    bool any_mention;
    size_t nodes_left;
} Search;

// The `enum` or `const` that the node sets on the key; or with `any_mention`, a rule that declares the key.
static const Rule *search_node(Search *search, const Node *node, bool at_key) {
    if (search->nodes_left == 0)
        return NULL;
    search->nodes_left--;
    const Rule *found = NULL;
    for (size_t i = 0; i < node->rule_count && !found; i++) {
        const Rule *rule = &node->rules[i];
        KeywordId keyword = rule->keyword;
        if (at_key && (keyword == KEYWORD_CONST || keyword == KEYWORD_ENUM))
            return rule;
        const Node *property =
            !at_key && keyword == KEYWORD_PROPERTIES ? rule_property(rule, search->key) : NULL;
        if (property)
            found = search->any_mention ? rule : search_node(search, property, true);
        bool is_union = keyword == KEYWORD_ANY_OF || keyword == KEYWORD_ONE_OF;
        if (keyword == KEYWORD_REF || keyword == KEYWORD_ALL_OF || (is_union && search->any_mention))
            for (size_t j = 0; j < rule->node_count && !found; j++)
                found = search_node(search, rule->nodes[j], at_key);
    }
    return found;
}

static const Rule *find_list(const Node *branch, Str key) {
    return search_node(&(Search){key, false, NODES_A_SEARCH}, branch, !key.data);
}

static size_t count_declared_keys(const Node *branch, const Value *value) {
    size_t count = 0;
    for (size_t i = 0; value->kind == VALUE_OBJECT && i < value->count; i++)
        count += search_node(&(Search){value->members[i].key, true, NODES_A_SEARCH}, branch, false) != NULL;
    return count;
}

static bool is_constant(const Rule *list) {
    return list->keyword == KEYWORD_CONST || list->argument->count == 1;
}

// Drops the candidates that a key's value speaks against, if it speaks for another. Returns true when
// the key is a discriminator, and its value is that of no candidate.
static bool narrow(Candidates *candidates, const Rule *rule, const Member *member, bool constants_only) {
    size_t accepting = 0, refusing = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        const Rule *list = find_list(rule->nodes[candidates->branches[i]], member->key);
        candidates->lists[i] = list && (!constants_only || is_constant(list)) ? list : NULL;
        if (candidates->lists[i])
            ++*(rule_lists(list, member->value) ? &accepting : &refusing);
    }
    if (refusing == candidates->count) {
        for (size_t i = 1; i < candidates->count; i++)
            if (!value_equal(candidates->lists[0]->argument, candidates->lists[i]->argument))
                return true;
    } else if (accepting > 0 && refusing > 0) {
        size_t kept = 0;
        for (size_t i = 0; i < candidates->count; i++)
            if (candidates->lists[i] && rule_lists(candidates->lists[i], member->value))
                candidates->branches[kept++] = candidates->branches[i];
        candidates->count = kept;
    }
    return false;
}

// Returns a discriminator whose value is that of no candidate, with `lists` set for it; or NULL.
static const Member *narrow_by_keys(Candidates *candidates, const Rule *rule, const Value *object) {
    const Member *unknown = NULL;
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < object->count && candidates->count > 1; i++)
            if (narrow(candidates, rule, &object->members[i], round == 0) && !unknown)
                unknown = &object->members[i];
    return unknown && narrow(candidates, rule, unknown, false) ? unknown : NULL;
}

// The one that declares most of the value's keys, and of those the one with the fewest faults.
static size_t best_of(const Candidates *candidates, const Visit *visit, const Rule *rule,
                      size_t *best_faults) {
    Visit trial = *visit;
    trial.goal = GOAL_COUNT;
    trial.evaluated = NULL;
    size_t best = candidates->branches[0], best_declared = 0;
    *best_faults = SIZE_MAX;
    for (size_t i = 0; i < candidates->count && candidates->count > 1; i++) {
        const Node *branch = rule->nodes[candidates->branches[i]];
        size_t declared = count_declared_keys(branch, visit->value);
        if (declared < best_declared)
            continue;
        size_t faults = walk_shared(&trial, rule, branch);
        if (declared > best_declared || faults < *best_faults) {
            best = candidates->branches[i];
            best_declared = declared;
            *best_faults = faults;
        }
    }
    return best;
}

static Candidates candidates_of_kind(const Rule *rule, ValueKind kind) {
    Candidates candidates = {.branches = memory_new(rule->node_count, sizeof(size_t)),
                             .lists = memory_new(rule->node_count, sizeof(const Rule *))};
    for (size_t i = 0; i < rule->node_count; i++)
        if (rule->nodes[i]->kinds & KIND_BIT(kind))
            candidates.branches[candidates.count++] = i;
    return candidates;
}

static void candidates_free(Candidates *candidates) {
    free(candidates->branches);
    free(candidates->lists);
}

static const Member *find_unknown_discriminator(Candidates *candidates, const Visit *visit,
                                                const Rule *rule) {
    bool applies = candidates->count > 1 && visit->value->kind == VALUE_OBJECT;
    return applies ? narrow_by_keys(candidates, rule, visit->value) : NULL;
}

const Node *closest_branch(const Visit *visit, const Rule *rule) {
    Candidates candidates = candidates_of_kind(rule, visit->value->kind);
    const Node *branch = NULL;
    size_t faults;
    if (candidates.count > 0 && !find_unknown_discriminator(&candidates, visit, rule))
        branch = rule->nodes[best_of(&candidates, visit, rule, &faults)];
    candidates_free(&candidates);
    return branch;
}

static size_t explain_kind(const Visit *visit, const Rule *rule) {
    unsigned types = 0;
    for (size_t i = 0; i < rule->node_count; i++) {
        const Rule *type = node_rule(rule->nodes[i], KEYWORD_TYPE);
        bool whole_numbers = type && type->types == INTEGER_BIT && rule->nodes[i]->kinds;
        types |= whole_numbers ? INTEGER_BIT : rule->nodes[i]->kinds;
    }
    return types ? fault_kind(visit, rule, types) : fault(visit, rule, "fits no choice, and no value can");
}

static bool all_are_lists(Candidates *candidates, const Visit *visit, const Rule *rule) {
    for (size_t i = 0; i < candidates->count; i++) {
        const Rule *list = candidates->lists[i] = find_list(rule->nodes[candidates->branches[i]], STR_NONE);
        if (!list || rule_lists(list, visit->value))
            return false;
    }
    return candidates->count > 1;
}

static size_t explain_best(const Candidates *candidates, const Visit *visit, const Rule *rule,
                           bool had_rivals) {
    size_t faults, best = best_of(candidates, visit, rule, &faults);
    if (visit->goal == GOAL_COUNT && faults != SIZE_MAX && !visit->evaluated)
        return faults;
    Visit inner = *visit;
    if (visit->goal == GOAL_REPORT && had_rivals)
        inner.choice = str_format(&visit->walk->scratch, "closest `%s` choice: %zu of %zu",
                                  keywords[rule->keyword].name, best + 1, rule->node_count)
                           .data;
    return walk_shared(&inner, rule, rule->nodes[best]);
}

size_t closest_explain(const Visit *visit, const Rule *rule) {
    Candidates candidates = candidates_of_kind(rule, visit->value->kind);
    bool had_rivals = candidates.count > 1;
    const Member *unknown = find_unknown_discriminator(&candidates, visit, rule);
    size_t faults;
    if (candidates.count == 0) {
        faults = explain_kind(visit, rule);
    } else if (unknown) {
        Path step;
        Visit key = visit_part(visit, (size_t)(unknown - visit->value->members), &step);
        faults = fault_unlisted(&key, rule, candidates.lists, candidates.count);
        // With no branch to go by, no key can be called unexpected.
        if (visit->evaluated)
            memset(visit->evaluated, true, visit->value->count);
    } else if (all_are_lists(&candidates, visit, rule)) {
        faults = fault_unlisted(visit, rule, candidates.lists, candidates.count);
    } else {
        faults = explain_best(&candidates, visit, rule, had_rivals);
    }
    candidates_free(&candidates);
    return faults;
}
