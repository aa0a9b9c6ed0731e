#include "run/lane.h"

#include "base/clock.h"
#include "base/limits.h"

#include <math.h>

// A server that was up gets this long to come back, as from a restart.
#define LONGEST_OUTAGE_SECONDS 30.0

static void free_job_arena(void *arena) {
    arena_free(arena);
}

void lane_open(Lane *lane, Arena *arena, const Plan *plan, size_t first_cell) {
    const Target *target = plan->cells[first_cell].target;
    *lane = (Lane){.arena = arena,
                   .target = target,
                   .queue = queue_new(arena, plan, first_cell, target->concurrency),
                   .pace = pace_new(target->concurrency, target->rpm)};
    lane->job_count =
        (size_t)target->concurrency < lane->queue.length ? (size_t)target->concurrency : lane->queue.length;
    lane->jobs = ARENA_ARRAY(arena, Job, lane->job_count);
    for (size_t i = 0; i < lane->job_count; i++) {
        lane->jobs[i].lane = lane;
        arena_defer(arena, free_job_arena, &lane->jobs[i].arena);
    }
}

static Turn *new_unsent_turn(Arena *arena) {
    Turn *turn = ARENA_NEW(arena, Turn);
    *turn = (Turn){.latency_ms = NAN, .first_token_ms = NAN};
    return turn;
}

const Turn *lane_carried_turn(const Job *job) {
    const Turn *rejection = queue_opening(&job->lane->queue, job->sample.address)->rejection;
    return rejection && job->sample.turn_count == 0 ? rejection : job->lane->stop;
}

void lane_close_opening(Lane *lane, Opening *opening, const Turn *turn) {
    opening->state = OPENING_DONE;
    if (turn->reply.finish != FINISH_REJECTED)
        return;
    Turn *rejection = new_unsent_turn(lane->arena);
    rejection->status = turn->status;
    rejection->headers = value_copy(lane->arena, turn->headers);
    rejection->response = str_copy(lane->arena, turn->response);
    opening->rejection = rejection;
}

void lane_send(Job *job, HttpClient *client) {
    const Target *target = job->lane->target;
    const Request *request = &job->sample.request;
    job->state = JOB_IN_FLIGHT;
    job->started = clock_seconds();
    job->attempts++;
    pace_started(&job->lane->pace, job->started);
    HttpRequest http = {.url = request_url(&job->arena, target, request, false).data,
                        .headers = request_headers(&job->arena, target, request, false),
                        .body = request->body,
                        .timeout = target->timeout,
                        .owner = job};
    http_send(client, &http, &job->arena);
}

static double asked_delay(const Turn *turn) {
    return fmax(pace_asked_delay(turn->headers), turn->reply.error.after);
}

// Such as a day's limit, which would keep every sample waiting through all its retries, in vain.
static bool is_limited_for_long(const Lane *lane, const Turn *turn) {
    return turn->reply.error.throttled &&
           asked_delay(turn) > LIMIT_RETRY_DELAY_SECONDS * fmax(lane->target->retries, 1);
}

double lane_note_attempt(Job *job, const HttpResponse *response, const Turn *turn) {
    Lane *lane = job->lane;
    const ReplyError *error = &turn->reply.error;
    bool failed = turn->reply.finish == FINISH_ERROR;
    double now = clock_seconds();
    pace_ended(&lane->pace, !failed);
    lane->most_input = fmax(lane->most_input, turn->reply.usage.input);
    if (response->status)
        lane->last_answer = now;
    if (!failed || error->stop || is_limited_for_long(lane, turn))
        return NAN;

    double delay = pace_delay(&lane->pace, (int)job->attempts, asked_delay(turn));
    if (error->throttled)
        pace_slow_down(&lane->pace, job->started, now, now + delay);
    return error->retry && job->attempts <= lane->target->retries ? delay : NAN;
}

void lane_note_turn(Lane *lane, const Turn *turn) {
    if (turn->reply.finish == FINISH_ERROR)
        return;
    lane->has_served = true;
    lane->barred_case = NULL;
}

// A firewall may forbid one prompt, and a gateway may find no model for one image. Stopping at such a case
// would also stop every `--resume` there.
static bool bars_one_case(const Job *job, const Turn *turn) {
    Lane *lane = job->lane;
    const Case *test_case = job->sample.asking.test_case;
    if (!lane->has_served || (turn->status != 403 && turn->status != 404))
        return false;
    if (!lane->barred_case)
        lane->barred_case = test_case;
    return lane->barred_case == test_case;
}

bool lane_stop_if_hopeless(const Job *job, const HttpResponse *response, const Turn *turn) {
    Lane *lane = job->lane;
    bool is_down = response->failure == HTTP_UNREACHABLE &&
                   (lane->last_answer == 0 || clock_seconds() - lane->last_answer > LONGEST_OUTAGE_SECONDS);
    const ReplyError *error = &turn->reply.error;
    bool is_limited = is_limited_for_long(lane, turn);
    if (lane->stop || turn->reply.finish != FINISH_ERROR || !(error->stop || is_down || is_limited) ||
        bars_one_case(job, turn))
        return false;
    Turn *stop = new_unsent_turn(lane->arena);
    stop->failure.cause = str_copy(lane->arena, error->cause);
    stop->failure.message = is_limited ? str_format(lane->arena, "%.*s (it asks for a wait of %.0f s)",
                                                    STR_ARG(error->message), asked_delay(turn))
                                       : str_copy(lane->arena, error->message);
    stop->unserved = turn->unserved;
    lane->stop = stop;
    return true;
}
