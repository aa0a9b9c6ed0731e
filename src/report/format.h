// How figures and names are spelled, so that every report spells them alike.
// Results live in the arena, and are plain text: each report escapes them for its own medium.
#pragma once

#include "data/value.h"

// Stands for a figure that is unknown, which each function below takes as NaN or as null.
#define FORMAT_UNKNOWN "–"

// A number in an object, or NaN.
double figure_of(const Value *object, const char *key);
// A count in an object, or 0.
size_t count_of(const Value *object, const char *key);
// A string in an object, or STR_NONE.
Str text_of(const Value *object, const char *key);
// One of a summary cell's `metrics`, or NULL.
const Value *metric_of(const Value *cell, const char *name);

// "12,345", rounded to a whole number.
Str format_count(Arena *arena, double count);
// "1 case", "1,200 cases".
Str format_plural(Arena *arena, size_t count, const char *noun);
// "93.3%". Only an exact 0 or 1 reads "0%" or "100%".
Str format_percent(Arena *arena, double rate);
// A metric's `low` and `high`, rounded outwards: "77–99%".
Str format_interval(Arena *arena, const Value *metric);
// A metric's `count` and `total`: "28/30".
Str format_fraction(Arena *arena, const Value *metric);
// All three: "93.3% (28/30, 77–99%)".
Str format_rate(Arena *arena, const Value *metric);
// A difference of two rates in points, with its sign and no unit: "+3.3".
Str format_points(Arena *arena, double difference);
// "840 ms", "1.24 s", "3 min 5 s".
Str format_duration(Arena *arena, double milliseconds);
// Three figures or more, in the unit of the suite's prices, which is not known: "0.000412", "12.50".
Str format_cost(Arena *arena, double cost);

// "local / strict / flat", from any record with `target`, `mode` and `shape`.
Str format_cell_name(Arena *arena, const Value *record);
// "malformed (fence)" or "pass", from any record with `outcome` and `cause`.
Str format_outcome(Arena *arena, const Value *record);
// A JSON pointer, with "(root)" for the empty one.
Str format_path(Str pointer);
// An entry of a sample's `fields` on one line: `/total: expected 12, got 21`. Each value is cut to about
// `value_bytes`.
Str format_difference(Arena *arena, const Value *field, size_t value_bytes);
// An entry of a sample's `errors` on one line: `/total: minimum: ...`.
Str format_schema_error(Arena *arena, const Value *error);
// "Replayed from DIR: the replies are those recorded from MODEL.", or STR_NONE for a live run.
Str format_replay_notice(Arena *arena, const Value *manifest, const Value *summary);

// Adds one word for a shell, quoted only if it must be. Controls are spelled out in `$'...'`, so the
// result is one line that is safe to print.
void shell_add_word(Buffer *command, Str word);
// An array of words as a command line.
Str format_command(Arena *arena, const Value *words);
// The `shapecheck show` command that selects by those of `target`, `mode`, `shape`, `case`, `outcome` and
// `cause` that the record has. `keys` lists the ones to use, and ends in NULL.
Str format_show_command(Arena *arena, const char *folder, const Value *record, const char *const *keys);
