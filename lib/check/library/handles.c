#include "lib/check/library/handles.h"

#define FILE_SIZE (WORD == 4 ? 148u : 216u) /* getc_unlocked, as a macro, looks into it */

uint32_t stream_opened(struct pass *pass, word_t address)
{
    struct object stream = object_new(OBJECT_STREAM, address, FILE_SIZE);
    stream.born = pass->step.number;
    return object_add(pass, stream);
}

/* Each mention of errno is a call, and each thread has its own. */
uint32_t errno_found(struct pass *pass, word_t address)
{
    struct site *site = pass_site(pass);
    if (!site->member || object_at(pass, site->member)->address != address)
        site->member = object_add(pass, object_new(OBJECT_ERRNO, address, sizeof(int32_t)));
    return site->member;
}

void follow_stream(struct pass *pass, const struct argument *stream, bool closes)
{
    struct object *object = object_of(pass, &stream->value);
    if (!object)
        suspect_pointer(pass, &stream->value, stream->word, FILE_SIZE);
    if (object && object->kind == OBJECT_STREAM &&
        check_reach(pass, &stream->value, object, (struct reach){stream->word, .size = 1}) &&
        closes)
        object->ended = pass->step.number;
}
