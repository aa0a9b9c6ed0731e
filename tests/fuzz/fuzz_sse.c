// Any bytes as an event stream. Its events lie within it, in order, and its line ends make no difference.
#include "target.h"

#include "base/buffer.h"
#include "net/sse.h"

static Str with_line_feeds(Arena *arena, Str text) {
    Buffer plain = {0};
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] != '\n' || i == 0 || text.data[i - 1] != '\r')
            buffer_add_char(&plain, text.data[i] == '\r' ? '\n' : text.data[i]);
    return buffer_finish(&plain, arena);
}

void fuzz_input(Arena *arena, Str input) {
    SseEvents events = sse_parse(arena, input);
    SseEvents plain = sse_parse(arena, with_line_feeds(arena, input));
    MUST(events.count == plain.count);
    for (size_t i = 0; i < events.count; i++) {
        const SseEvent *event = &events.items[i];
        MUST(event->data.length > 0 && event->end <= input.length);
        MUST(i == 0 || event[-1].end <= event->end);
        MUST(str_equal(event->name, plain.items[i].name) && str_equal(event->data, plain.items[i].data));
    }
}
