#include "schema/keyword.h"

#include "schema/check.h"

enum {
    ONLY_4 = 1 << SCHEMA_DRAFT_4,
    ONLY_2019 = 1 << SCHEMA_DRAFT_2019_09,
    ONLY_2020 = 1 << SCHEMA_DRAFT_2020_12,
    FROM_2019 = ONLY_2019 | ONLY_2020,
    FROM_7 = FROM_2019 | 1 << SCHEMA_DRAFT_7,
    FROM_6 = FROM_7 | 1 << SCHEMA_DRAFT_6,
    ALL = FROM_6 | ONLY_4,
    UP_TO_2019 = ALL & ~ONLY_2020,
};

enum {
    ANY = ALL_KINDS,
    NUMBERS = KIND_BIT(VALUE_NUMBER),
    STRINGS = KIND_BIT(VALUE_STRING),
    ARRAYS = KIND_BIT(VALUE_ARRAY),
    OBJECTS = KIND_BIT(VALUE_OBJECT),
};

const Keyword keywords[KEYWORD_NONE] = {
    [KEYWORD_TYPE] = {"type", ALL, VOCABULARY_VALIDATION, ARGUMENT_TYPES, ANY, check_type},
    [KEYWORD_CONST] = {"const", FROM_6, VOCABULARY_VALIDATION, ARGUMENT_ANY, ANY, check_listed},
    [KEYWORD_ENUM] = {"enum", ALL, VOCABULARY_VALIDATION, ARGUMENT_ARRAY, ANY, check_listed},
    [KEYWORD_MINIMUM] = {"minimum", ALL, VOCABULARY_VALIDATION, ARGUMENT_NUMBER, NUMBERS, check_minimum},
    [KEYWORD_MAXIMUM] = {"maximum", ALL, VOCABULARY_VALIDATION, ARGUMENT_NUMBER, NUMBERS, check_maximum},
    [KEYWORD_EXCLUSIVE_MINIMUM] = {"exclusiveMinimum", FROM_6, VOCABULARY_VALIDATION, ARGUMENT_NUMBER,
                                   NUMBERS, check_minimum},
    [KEYWORD_EXCLUSIVE_MAXIMUM] = {"exclusiveMaximum", FROM_6, VOCABULARY_VALIDATION, ARGUMENT_NUMBER,
                                   NUMBERS, check_maximum},
    [KEYWORD_MULTIPLE_OF] = {"multipleOf", ALL, VOCABULARY_VALIDATION, ARGUMENT_POSITIVE, NUMBERS,
                             check_multiple},
    [KEYWORD_MIN_LENGTH] = {"minLength", ALL, VOCABULARY_VALIDATION, ARGUMENT_COUNT, STRINGS, check_min_size},
    [KEYWORD_MAX_LENGTH] = {"maxLength", ALL, VOCABULARY_VALIDATION, ARGUMENT_COUNT, STRINGS, check_max_size},
    [KEYWORD_FORMAT] = {"format", ALL, VOCABULARY_FORMAT, ARGUMENT_STRING, STRINGS, check_format},
    [KEYWORD_PATTERN] = {"pattern", ALL, VOCABULARY_VALIDATION, ARGUMENT_STRING, STRINGS, check_pattern},
    [KEYWORD_MIN_ITEMS] = {"minItems", ALL, VOCABULARY_VALIDATION, ARGUMENT_COUNT, ARRAYS, check_min_size},
    [KEYWORD_MAX_ITEMS] = {"maxItems", ALL, VOCABULARY_VALIDATION, ARGUMENT_COUNT, ARRAYS, check_max_size},
    [KEYWORD_PREFIX_ITEMS] = {"prefixItems", ONLY_2020, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA_LIST, ARRAYS,
                              check_items},
    [KEYWORD_ITEMS] = {"items", ONLY_2020, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA, ARRAYS, check_items},
    [KEYWORD_OLD_ITEMS] = {"items", UP_TO_2019, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA_OR_LIST, ARRAYS,
                           check_items},
    [KEYWORD_ADDITIONAL_ITEMS] = {"additionalItems", UP_TO_2019, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA,
                                  ARRAYS, check_items},
    [KEYWORD_CONTAINS] = {"contains", FROM_6, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA, ARRAYS, check_contains},
    [KEYWORD_MIN_CONTAINS] = {"minContains", FROM_2019, VOCABULARY_VALIDATION, ARGUMENT_COUNT},
    [KEYWORD_MAX_CONTAINS] = {"maxContains", FROM_2019, VOCABULARY_VALIDATION, ARGUMENT_COUNT},
    [KEYWORD_UNIQUE_ITEMS] = {"uniqueItems", ALL, VOCABULARY_VALIDATION, ARGUMENT_BOOLEAN, ARRAYS,
                              check_unique},
    [KEYWORD_REQUIRED] = {"required", ALL, VOCABULARY_VALIDATION, ARGUMENT_KEYS, OBJECTS, check_required,
                          TRAIT_NEEDS_WHOLE},
    [KEYWORD_MIN_PROPERTIES] = {"minProperties", ALL, VOCABULARY_VALIDATION, ARGUMENT_COUNT, OBJECTS,
                                check_min_size, TRAIT_NEEDS_WHOLE},
    [KEYWORD_MAX_PROPERTIES] = {"maxProperties", ALL, VOCABULARY_VALIDATION, ARGUMENT_COUNT, OBJECTS,
                                check_max_size, TRAIT_NEEDS_WHOLE},
    [KEYWORD_DEPENDENT_REQUIRED] = {"dependentRequired", FROM_2019, VOCABULARY_VALIDATION, ARGUMENT_KEYS_MAP,
                                    OBJECTS, check_dependencies},
    [KEYWORD_PROPERTIES] = {"properties", ALL, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA_MAP, OBJECTS,
                            check_properties},
    [KEYWORD_PATTERN_PROPERTIES] = {"patternProperties", ALL, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA_MAP,
                                    OBJECTS, check_pattern_properties},
    [KEYWORD_ADDITIONAL_PROPERTIES] = {"additionalProperties", ALL, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA,
                                       OBJECTS, check_additional_properties},
    [KEYWORD_PROPERTY_NAMES] = {"propertyNames", FROM_6, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA, OBJECTS,
                                check_property_names},
    [KEYWORD_DEPENDENCIES] = {"dependencies", ALL, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA_OR_KEYS_MAP,
                              OBJECTS, check_dependencies, TRAIT_IN_PLACE},
    [KEYWORD_DEPENDENT_SCHEMAS] = {"dependentSchemas", FROM_2019, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA_MAP,
                                   OBJECTS, check_dependencies, TRAIT_IN_PLACE},
    [KEYWORD_REF] = {"$ref", ALL, VOCABULARY_CORE, ARGUMENT_REFERENCE, ANY, check_reference, TRAIT_IN_PLACE},
    [KEYWORD_DYNAMIC_REF] = {"$dynamicRef", ONLY_2020, VOCABULARY_CORE, ARGUMENT_REFERENCE, ANY,
                             check_reference, TRAIT_IN_PLACE},
    [KEYWORD_RECURSIVE_REF] = {"$recursiveRef", ONLY_2019, VOCABULARY_CORE, ARGUMENT_REFERENCE, ANY,
                               check_reference, TRAIT_IN_PLACE},
    [KEYWORD_ALL_OF] = {"allOf", ALL, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA_LIST, ANY, check_all,
                        TRAIT_IN_PLACE},
    [KEYWORD_ANY_OF] = {"anyOf", ALL, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA_LIST, ANY, check_union,
                        TRAIT_IN_PLACE},
    [KEYWORD_ONE_OF] = {"oneOf", ALL, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA_LIST, ANY, check_union,
                        TRAIT_IN_PLACE},
    [KEYWORD_NOT] = {"not", ALL, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA, ANY, check_not,
                     TRAIT_IN_PLACE | TRAIT_NEEDS_WHOLE},
    [KEYWORD_IF] = {"if", FROM_7, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA, ANY, check_condition,
                    TRAIT_IN_PLACE},
    [KEYWORD_THEN] = {"then", FROM_7, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA, 0, NULL, TRAIT_IN_PLACE},
    [KEYWORD_ELSE] = {"else", FROM_7, VOCABULARY_APPLICATOR, ARGUMENT_SCHEMA, 0, NULL, TRAIT_IN_PLACE},
    [KEYWORD_UNEVALUATED_ITEMS] = {"unevaluatedItems", FROM_2019, VOCABULARY_UNEVALUATED, ARGUMENT_SCHEMA,
                                   ARRAYS, check_unevaluated},
    [KEYWORD_UNEVALUATED_PROPERTIES] = {"unevaluatedProperties", FROM_2019, VOCABULARY_UNEVALUATED,
                                        ARGUMENT_SCHEMA, OBJECTS, check_unevaluated},
    [KEYWORD_MINIMUM_FLAG] = {"exclusiveMinimum", ONLY_4, VOCABULARY_VALIDATION, ARGUMENT_BOOLEAN},
    [KEYWORD_MAXIMUM_FLAG] = {"exclusiveMaximum", ONLY_4, VOCABULARY_VALIDATION, ARGUMENT_BOOLEAN},
    [KEYWORD_DEFS] = {"$defs", FROM_2019, VOCABULARY_CORE, ARGUMENT_SCHEMA_MAP, 0, NULL, TRAIT_INERT},
    [KEYWORD_DEFINITIONS] = {"definitions", ALL, VOCABULARY_CORE, ARGUMENT_SCHEMA_MAP, 0, NULL, TRAIT_INERT},
    [KEYWORD_TITLE] = {"title", ALL, VOCABULARY_CORE, ARGUMENT_STRING, 0, NULL, TRAIT_INERT},
    [KEYWORD_DESCRIPTION] = {"description", ALL, VOCABULARY_CORE, ARGUMENT_STRING, 0, NULL, TRAIT_INERT},
};

const char *const type_names[] = {"null", "boolean", "number", "string", "array", "object", "integer"};

KeywordId keyword_find(Str name, SchemaDraft draft, unsigned vocabularies) {
    for (KeywordId id = 0; id < KEYWORD_NONE && name.length > 0; id++) {
        const Keyword *keyword = &keywords[id];
        if (keyword->name[0] == name.data[0] && (keyword->drafts & 1u << draft) &&
            (keyword->vocabulary & vocabularies) && str_is(name, keyword->name))
            return id;
    }
    return KEYWORD_NONE;
}

bool draft_is_old(SchemaDraft draft) {
    return !(FROM_2019 & 1 << draft);
}
