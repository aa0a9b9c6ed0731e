// The checks that the keyword table names.
#pragma once

#include "schema/walk.h"

// check_value.c
Check check_type, check_listed, check_minimum, check_maximum, check_multiple, check_min_size, check_max_size,
    check_format, check_pattern;
// check_parts.c
Check check_items, check_contains, check_unique, check_required, check_dependencies, check_properties,
    check_pattern_properties, check_additional_properties, check_property_names, check_unevaluated;
// check_logic.c
Check check_reference, check_all, check_union, check_not, check_condition;
