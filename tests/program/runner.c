/* Runs a program on a fresh host, and tells what came of it. */
#include "program/runner.h"

#include <ges/host.h>
#include <stdio.h>

#include "budget.h"

static void note(Transcript *transcript, const char *text)
{
    const size_t size = strlen(transcript->text);
    (void)snprintf(transcript->text + size, sizeof transcript->text - size, "%s%s", size ? " " : "",
                   text);
}

static void note_done(GesCall *call, GesValue message, void *transcript)
{
    (void)call;
    const GesValue text = ges_new_text_of(NULL, ges_item(message, 0));
    note(transcript, ges_text(&text, NULL));
    ges_release(text);
}

static Transcript run_in_frames(const GesProgram *program, int64_t budget)
{
    Transcript transcript = {""};
    Budget memory = {SIZE_MAX, 0};
    const GesAllocator allocator = {resize_within, &memory};
    const GesSubscription done = {.message = "Done", .handle = note_done, .user = &transcript};
    GesHostOptions options = ges_host_defaults();
    options.allocator = &allocator;
    GesHost *host = NULL;
    assert_int_equal(ges_host_new(&options, &host), GES_OK);
    assert_int_equal(ges_host_subscribe(host, &done, NULL), GES_OK);
    assert_int_equal(ges_host_load(host, program, NULL, NULL, NULL), GES_OK);
    assert_int_equal(ges_host_start(host).state, GES_RUN_COMPLETED);

    const GesValue main = ges_new_signature(NULL, "Main()");
    assert_true(ges_host_send(host, main, NULL, 0, ges_nothing()));
    ges_release(main);
    const char *ending = NULL;
    while (!ges_host_is_idle(host)) {
        const GesRunState state = ges_host_run_frame(host, budget).state;
        if (state == GES_RUN_ERROR || state == GES_RUN_LIMIT_REACHED)
            ending = state == GES_RUN_ERROR ? "error" : "limit";
    }
    if (ending)
        note(&transcript, ending);
    ges_host_release(host);
    assert_int_equal(memory.live, 0);
    return transcript;
}

Transcript run_program(const GesProgram *program)
{
    const Transcript whole = run_in_frames(program, INT32_MAX), stepped = run_in_frames(program, 1);
    assert_string_equal(whole.text, stepped.text);
    return whole;
}

Transcript run_draft(const Draft *draft)
{
    GesProgram *program = sealed(&draft->data);
    const Transcript transcript = run_program(program);
    ges_program_release(program);
    return transcript;
}
