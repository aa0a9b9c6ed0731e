#include "net/http.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/version.h"

#include <ctype.h>
#include <curl/curl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/resource.h>

#define LONGEST_CONNECT_SECONDS 30L
// Signals and deadlines are noticed within this.
#define LONGEST_POLL_SECONDS 0.1
// Being away for longer means that a script held the loop up, which is not the server's fault.
#define HELD_UP_SECONDS 0.25
// A reply is timed when it is noticed, so other work must pause this often.
#define LONGEST_ABSENCE_SECONDS 0.005
// Arrivals closer than this are one.
#define ARRIVAL_STEP_SECONDS 0.001

typedef enum TransferState { TRANSFER_IDLE, TRANSFER_RUNNING, TRANSFER_READY } TransferState;

typedef struct Transfer {
    CURL *handle;
    TransferState state;
    struct Transfer *next; // among the idle or the ready ones
    struct curl_slist *headers;
    Arena *arena;
    Buffer body;
    double started, deadline, timeout;
    size_t arrival_capacity;
    HttpResponse response;
    char error[CURL_ERROR_SIZE];
} Transfer;

struct HttpClient {
    Arena arena;
    CURLM *multi; // NULL until the first request, since a replay needs none
    Transfer **transfers;
    size_t count, capacity;
    Transfer *idle, *ready, **ready_end;
    double last_active;
};

static const char *const unkept_headers[] = {
    "alt-svc",    "cache-control", "connection", "content-encoding",          "content-length",    "date",
    "keep-alive", "server",        "set-cookie", "strict-transport-security", "transfer-encoding", "vary",
};

bool http_header_is_safe(Str name, Str value) {
    for (size_t i = 0; i < name.length; i++)
        if (!isgraph((unsigned char)name.data[i]) || name.data[i] == ':' || name.data[i] == ';')
            return false;
    for (size_t i = 0; i < value.length; i++)
        if (iscntrl((unsigned char)value.data[i]) && value.data[i] != '\t')
            return false;
    return name.length > 0 && value.data;
}

static void note_arrival(Transfer *transfer) {
    HttpResponse *response = &transfer->response;
    double seconds = clock_seconds() - transfer->started;
    size_t count = response->arrival_count;
    if (!count || seconds - response->arrivals[count - 1].seconds > ARRIVAL_STEP_SECONDS) {
        response->arrivals = arena_grow(transfer->arena, response->arrivals, count,
                                        &transfer->arrival_capacity, sizeof(HttpArrival));
        response->arrivals[response->arrival_count++].seconds = seconds;
    }
    response->arrivals[response->arrival_count - 1].length = transfer->body.length;
}

// libcurl has decompressed the bytes by now, so the limit holds for what they expand to.
static size_t on_body(char *bytes, size_t size, size_t count, void *context) {
    Transfer *transfer = context;
    if (transfer->body.length + size * count > LIMIT_REPLY_BYTES) {
        transfer->response.failure = HTTP_TOO_LARGE;
        return 0;
    }
    buffer_add(&transfer->body, (Str){bytes, size * count});
    note_arrival(transfer);
    return size * count;
}

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

// The curl command reads these variables, and the library does not.
static void choose_authorities(CURL *handle) {
    const char *bundle = setting("CURL_CA_BUNDLE") ? setting("CURL_CA_BUNDLE") : setting("SSL_CERT_FILE");
    const char *folder = setting("SSL_CERT_DIR");
    if (bundle)
        curl_easy_setopt(handle, CURLOPT_CAINFO, bundle);
    else
        curl_easy_getinfo(handle, CURLINFO_CAINFO, &bundle);
    // With a folder beside it, libcurl parses the bundle anew for every connection.
    if (folder || (bundle && file_exists(bundle)))
        curl_easy_setopt(handle, CURLOPT_CAPATH, folder);
}

static Transfer *new_transfer(HttpClient *client) {
    if (!client->multi && curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK)
        client->multi = curl_multi_init();
    Transfer *transfer = ARENA_NEW(&client->arena, Transfer);
    CURL *handle = transfer->handle = curl_easy_init();
    if (!handle || !client->multi)
        memory_exhausted();
    client->transfers =
        arena_grow(&client->arena, client->transfers, client->count, &client->capacity, sizeof(Transfer *));
    client->transfers[client->count++] = transfer;
    // libcurl's own bound follows the transfers in flight, and closes connections in every lull.
    curl_multi_setopt(client->multi, CURLMOPT_MAXCONNECTS, (long)client->count * 4);
    curl_easy_setopt(handle, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->error);
    curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, LONGEST_CONNECT_SECONDS);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "shapecheck/" SHAPECHECK_VERSION);
    choose_authorities(handle);
    return transfer;
}

static void add_header(Transfer *transfer, Str name, Str value) {
    Str line = str_format(transfer->arena, "%s: %s", name.data, value.data);
    transfer->headers = curl_slist_append(transfer->headers, line.data);
    if (!transfer->headers)
        memory_exhausted();
}

void http_send(HttpClient *client, const HttpRequest *request, Arena *arena) {
    Transfer *transfer = client->idle ? client->idle : new_transfer(client);
    client->idle = transfer->next;
    transfer->state = TRANSFER_RUNNING;
    transfer->arena = arena;
    transfer->response = (HttpResponse){.owner = request->owner};
    transfer->arrival_capacity = 0;
    transfer->timeout = request->timeout;
    transfer->started = 0;
    transfer->error[0] = '\0';

    // An empty header is not sent. With this one, a large body would wait a second for leave to go.
    add_header(transfer, STR("Expect"), STR(""));
    for (size_t i = 0; i < request->headers->count; i++)
        add_header(transfer, request->headers->members[i].key, request->headers->members[i].value->text);
    CURL *handle = transfer->handle;
    curl_easy_setopt(handle, CURLOPT_URL, request->url);
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.length);
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request->body.data);
    // Shares one HTTP/2 connection. Over plain HTTP it would make the rest wait for the first reply.
    curl_easy_setopt(handle, CURLOPT_PIPEWAIT, (long)!strncasecmp(request->url, "https:", strlen("https:")));
    if (curl_multi_add_handle(client->multi, handle))
        memory_exhausted();
}

static const Value *read_headers(const Transfer *transfer) {
    Arena *arena = transfer->arena;
    Value *headers = value_object(arena);
    struct curl_header *header = NULL;
    while ((header = curl_easy_nextheader(transfer->handle, CURLH_HEADER, -1, header))) {
        char *name = (char *)str_copy(arena, str_from(header->name)).data;
        for (char *letter = name; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        // libcurl leaves the carriage return in the value of an empty header.
        Str value = str_copy(arena, str_trim(str_from(header->value)));
        if (str_index(str_from(name), unkept_headers, COUNT_OF(unkept_headers)) < 0)
            value_set(arena, headers, name, value_string(arena, value));
    }
    return headers;
}

static HttpFailure classify(const Transfer *transfer, CURLcode code) {
    long bytes_sent = 0;
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
        return HTTP_UNREACHABLE;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_URL_MALFORMAT:
        return HTTP_UNTRUSTED;
    case CURLE_OPERATION_TIMEDOUT:
        curl_easy_getinfo(transfer->handle, CURLINFO_REQUEST_SIZE, &bytes_sent);
        return bytes_sent ? HTTP_TIMED_OUT : HTTP_UNREACHABLE;
    default:
        return HTTP_BROKEN;
    }
}

static void describe_failure(Transfer *transfer, CURLcode code) {
    HttpResponse *response = &transfer->response;
    if (response->failure == HTTP_TOO_LARGE) {
        response->message = str_format(transfer->arena, "the reply is larger than the limit of %zu MB",
                                       LIMIT_REPLY_BYTES / MEGABYTES(1));
        return;
    }
    response->failure = classify(transfer, code);
    // Elsewhere libcurl's fuller message holds times and counts, which would split one fault into many.
    bool in_full = response->failure == HTTP_UNTRUSTED && transfer->error[0];
    const char *reason = in_full ? transfer->error : curl_easy_strerror(code);
    if (response->failure == HTTP_TIMED_OUT)
        response->message = str_format(transfer->arena, "no whole reply within %g s", transfer->timeout);
    else if (response->failure == HTTP_BROKEN)
        response->message = str_format(transfer->arena, "the connection broke: %s", reason);
    else
        response->message = str_format(transfer->arena, "cannot reach the server: %s", reason);
}

static void release(HttpClient *client, Transfer *transfer) {
    curl_multi_remove_handle(client->multi, transfer->handle);
    curl_slist_free_all(transfer->headers);
    transfer->headers = NULL;
    transfer->body = (Buffer){0};
}

static void finish(HttpClient *client, Transfer *transfer, CURLcode code) {
    HttpResponse *response = &transfer->response;
    long status = 0;
    curl_off_t microseconds = 0;
    curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(transfer->handle, CURLINFO_TOTAL_TIME_T, &microseconds);
    response->status = (int)status;
    response->seconds = (double)microseconds / 1e6;
    // Without a status, libcurl still holds the headers of the handle's last request.
    response->headers = status ? read_headers(transfer) : NULL;
    response->body = buffer_view(&transfer->body);
    arena_defer(transfer->arena, free, transfer->body.data);
    if (code != CURLE_OK)
        describe_failure(transfer, code);
    release(client, transfer);
    transfer->state = TRANSFER_READY;
    transfer->next = NULL;
    *client->ready_end = transfer;
    client->ready_end = &transfer->next;
}

static void perform(HttpClient *client) {
    int count = 0;
    curl_multi_perform(client->multi, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(client->multi, &count));) {
        char *transfer = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
        finish(client, (Transfer *)transfer, message->data.result);
    }
}

// A transfer's clock starts when libcurl first gets to work on it.
static void set_deadlines(HttpClient *client) {
    double now = clock_seconds();
    double away = now - client->last_active;
    for (size_t i = 0; i < client->count; i++) {
        Transfer *transfer = client->transfers[i];
        if (transfer->started == 0) {
            transfer->started = now;
            transfer->deadline = now + transfer->timeout;
        } else if (away > HELD_UP_SECONDS) {
            transfer->deadline += away;
        }
    }
}

static void end_overdue(HttpClient *client) {
    client->last_active = clock_seconds();
    for (size_t i = 0; i < client->count; i++) {
        Transfer *transfer = client->transfers[i];
        if (transfer->state == TRANSFER_RUNNING && transfer->deadline < client->last_active)
            finish(client, transfer, CURLE_OPERATION_TIMEDOUT);
    }
}

void http_wait(HttpClient *client, double seconds) {
    if (!client->multi)
        return;
    set_deadlines(client);
    perform(client);
    if (!client->ready) {
        int milliseconds = (int)ceil(1000 * fmax(0, fmin(seconds, LONGEST_POLL_SECONDS)));
        curl_multi_poll(client->multi, NULL, 0, milliseconds, NULL);
        perform(client);
    }
    end_overdue(client);
}

void http_keep_up(HttpClient *client) {
    if (!client->multi || clock_seconds() - client->last_active < LONGEST_ABSENCE_SECONDS)
        return;
    set_deadlines(client);
    perform(client);
    end_overdue(client);
}

bool http_take(HttpClient *client, HttpResponse *response) {
    Transfer *transfer = client->ready;
    if (!transfer)
        return false;
    client->ready = transfer->next;
    if (!client->ready)
        client->ready_end = &client->ready;
    *response = transfer->response;
    transfer->state = TRANSFER_IDLE;
    transfer->next = client->idle;
    client->idle = transfer;
    return true;
}

HttpClient *http_open(void) {
    // Each request in flight may need a socket, and the usual soft limit is 1,024 open files.
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    HttpClient *client = memory_new(1, sizeof *client);
    client->ready_end = &client->ready;
    return client;
}

void http_close(HttpClient *client) {
    for (size_t i = 0; i < client->count; i++) {
        Transfer *transfer = client->transfers[i];
        buffer_free(&transfer->body);
        release(client, transfer);
        curl_easy_cleanup(transfer->handle);
    }
    if (client->multi) {
        curl_multi_cleanup(client->multi);
        curl_global_cleanup();
    }
    arena_free(&client->arena);
    free(client);
}
