#include "judge/survey.h"

#include "data/json.h"

#include <ctype.h>
#include <string.h>

typedef struct ThinkTags {
    const char *open, *close;
} ThinkTags;

static const ThinkTags think_tags[] = {
    {"<think>", "</think>"},         {"<thinking>", "</thinking>"},     {"<thought>", "</thought>"},
    {"<reasoning>", "</reasoning>"}, {"<seed:think>", "</seed:think>"}, {"[THINK]", "[/THINK]"},
    {"◁think▷", "◁/think▷"},
};

typedef struct Surveyor {
    Str text;
    size_t offset;
    bool wants_array;
    Survey survey;
} Surveyor;

static Str rest_at(Str text, size_t offset) {
    return str_slice(text, offset, text.length);
}

// 0 past the end.
static unsigned char byte_at(Str text, size_t offset) {
    return offset < text.length ? (unsigned char)text.data[offset] : 0;
}

static size_t skip_space(Str text, size_t offset) {
    while (isspace(byte_at(text, offset)))
        offset++;
    return offset;
}

static size_t skip_name(Str text, size_t offset) {
    while (isalnum(byte_at(text, offset)) || byte_at(text, offset) == '_')
        offset++;
    return offset;
}

static bool is_fence(Str text, size_t offset) {
    unsigned char mark = byte_at(text, offset);
    return (mark == '`' || mark == '~') && byte_at(text, offset + 1) == mark &&
           byte_at(text, offset + 2) == mark;
}

static const ThinkTags *think_tag_at(Str text, size_t offset, bool closing) {
    unsigned char first = byte_at(text, offset);
    for (size_t index = 0; index < COUNT_OF(think_tags); index++) {
        const char *tag = closing ? think_tags[index].close : think_tags[index].open;
        if (first == (unsigned char)tag[0] && str_starts_with(rest_at(text, offset), str_from(tag)))
            return &think_tags[index];
    }
    return NULL;
}

static bool take_think_block(Surveyor *surveyor) {
    Str text = surveyor->text;
    Survey *survey = &surveyor->survey;
    const ThinkTags *tags = think_tag_at(text, surveyor->offset, false);
    if (tags) {
        size_t close = str_find(text, str_from(tags->close), surveyor->offset);
        survey->in_think = close == STR_NOT_FOUND;
        surveyor->offset = survey->in_think ? text.length : close + strlen(tags->close);
    } else if ((tags = think_tag_at(text, surveyor->offset, true))) {
        // Some chat templates put the opening tag in the prompt, so all that came before was reasoning.
        *survey = (Survey){0};
        surveyor->offset += strlen(tags->close);
    } else {
        return false;
    }
    survey->has_think = true;
    survey->words = rest_at(text, surveyor->offset);
    return true;
}

static void add_find(Surveyor *surveyor, size_t length, bool fenced) {
    Survey *survey = &surveyor->survey;
    Find find = {str_slice(surveyor->text, surveyor->offset, surveyor->offset + length), fenced};
    survey->last[survey->find_count++ % SURVEY_FINDS_KEPT] = find;
    if (length > survey->longest.json.length)
        survey->longest = find;
    surveyor->offset += length;
}

// Whether a bracket was meant to start JSON, as against `{name}` or `[see below]`.
static bool is_meant_as_json(Str text, size_t bracket) {
    size_t next = skip_space(text, bracket + 1);
    unsigned char first = byte_at(text, next);
    if (next == text.length || first == '"' || first == '\'' || first == '{' || first == '\\')
        return true;
    if (text.data[bracket] == '[')
        return first == '[' || first == '-' || isdigit(first);
    return first == '/' || str_starts_with(rest_at(text, next), STR("“")) ||
           byte_at(text, skip_name(text, next)) == ':';
}

// Passes over broken JSON whole, so that a sound part of it is never taken for the answer.
static size_t skip_broken(Str text, size_t offset) {
    size_t depth = 0;
    bool in_string = false;
    for (; offset < text.length; offset++) {
        char byte = text.data[offset];
        bool may_end = depth > 0 && (!in_string || text.data[offset - 1] == '\n');
        if (may_end && (think_tag_at(text, offset, true) || (!in_string && is_fence(text, offset))))
            return offset;
        if (byte == '\\')
            offset++;
        else if (byte == '"')
            in_string = !in_string;
        else if (!in_string && (byte == '{' || byte == '['))
            depth++;
        else if (!in_string && (byte == '}' || byte == ']') && --depth == 0)
            return offset + 1;
    }
    return text.length;
}

static void take_brackets(Surveyor *surveyor, bool fenced) {
    Survey *survey = &surveyor->survey;
    size_t start = surveyor->offset;
    Str rest = rest_at(surveyor->text, start);
    JsonResult result = json_measure(rest);
    if (result.status == JSON_OK) {
        if (fenced || rest.data[0] == '{' || surveyor->wants_array || memchr(rest.data, '"', result.offset))
            add_find(surveyor, result.offset, fenced);
        else
            surveyor->offset += result.offset;
        return;
    }
    bool opens_text = rest.data[0] == '{' && !survey->has_words;
    if (result.status != JSON_CUT && !opens_text && !is_meant_as_json(surveyor->text, start)) {
        surveyor->offset += result.offset ? result.offset : 1;
        return;
    }
    if (!survey->fault) {
        survey->fault = result.reason;
        survey->fault_offset = start + result.offset;
    }
    survey->unclosed = result.status == JSON_CUT;
    size_t end = survey->unclosed ? surveyor->text.length : skip_broken(surveyor->text, start);
    surveyor->offset = end > start + result.offset ? end : start + result.offset;
}

// A string, a number or a literal counts only where it is all that a fence or the text holds.
static void take_lone_scalar(Surveyor *surveyor, bool fenced) {
    Str rest = rest_at(surveyor->text, surveyor->offset);
    if (!rest.length || rest.data[0] == '{' || rest.data[0] == '[')
        return;
    JsonResult result = json_measure(rest);
    if (result.status == JSON_CUT && rest.data[0] == '"') {
        surveyor->survey.unclosed = true;
        surveyor->survey.fault = result.reason;
        surveyor->offset = surveyor->survey.fault_offset = surveyor->text.length;
    } else if (result.status == JSON_OK) {
        size_t next = skip_space(rest, result.offset);
        if (next == rest.length || (fenced && is_fence(rest, next)))
            add_find(surveyor, result.offset, fenced);
    }
}

static void take_fence(Surveyor *surveyor, bool opening) {
    Str text = surveyor->text;
    unsigned char mark = byte_at(text, surveyor->offset);
    while (byte_at(text, surveyor->offset) == mark)
        surveyor->offset++;
    if (!opening)
        return;
    while (byte_at(text, surveyor->offset) == ' ')
        surveyor->offset++;
    surveyor->offset = skip_space(text, skip_name(text, surveyor->offset));
    take_lone_scalar(surveyor, true);
}

Survey survey_text(Str text, bool wants_array) {
    Surveyor surveyor = {text, 0, wants_array, {.words = text}};
    bool fenced = false;
    if (str_starts_with(text, STR("\xEF\xBB\xBF")))
        surveyor.offset = 3;
    surveyor.offset = skip_space(text, surveyor.offset);
    take_lone_scalar(&surveyor, false);
    while (surveyor.offset < text.length) {
        unsigned char byte = byte_at(text, surveyor.offset);
        if (!isalnum(byte) && take_think_block(&surveyor)) {
            fenced = false;
            surveyor.offset = skip_space(text, surveyor.offset);
            take_lone_scalar(&surveyor, false);
        } else if (is_fence(text, surveyor.offset)) {
            fenced = !fenced;
            take_fence(&surveyor, fenced);
        } else if (byte == '{' || byte == '[') {
            take_brackets(&surveyor, fenced);
        } else {
            surveyor.survey.has_words |= isalpha(byte) || byte >= 0x80;
            surveyor.offset++;
        }
    }
    return surveyor.survey;
}

bool survey_saw_json(const Survey *survey) {
    return survey->find_count > 0 || survey->fault;
}

static size_t blank_runaway(Str text) {
    // More than any indentation.
    enum { FEWEST_BYTES = 64, FEWEST_LINES = 8 };
    size_t length = 0, lines = 0;
    while (length < text.length && isspace(byte_at(text, text.length - 1 - length)))
        lines += text.data[text.length - ++length] == '\n';
    return length >= FEWEST_BYTES || lines >= FEWEST_LINES ? length : 0;
}

static size_t repeated_runaway(Str text) {
    enum { LONGEST_PIECE = 512, FEWEST_PIECES = 8, FEWEST_BYTES = 128, BYTES_READ = 32768 };
    if (text.length > BYTES_READ)
        text = rest_at(text, text.length - BYTES_READ);
    for (size_t piece = 1; piece <= LONGEST_PIECE && piece * FEWEST_PIECES <= text.length; piece++) {
        size_t start = text.length - piece;
        while (start > 0 && text.data[start - 1] == text.data[start - 1 + piece])
            start--;
        size_t length = text.length - start;
        if (length >= piece * FEWEST_PIECES && length >= FEWEST_BYTES && length * 3 >= text.length)
            return length;
    }
    return 0;
}

size_t survey_runaway(Str text) {
    size_t length = blank_runaway(text);
    return length ? length : repeated_runaway(text);
}
