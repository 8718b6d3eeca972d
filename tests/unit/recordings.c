#include "tests/unit/recordings.h"

#include "lib/check/check.h"

#include <dirent.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#define FOLDER (WORD == 4 ? "build/recordings/32" : "build/recordings/64")

static void *blocks[1 << 16];
static size_t block_count;
size_t takes_left = SIZE_MAX;

static void *keep(size_t size)
{
    assert_true(block_count < COUNT_OF(blocks));
    return blocks[block_count++] = malloc(size);
}

void *take_for_test(size_t size)
{
    if (!takes_left)
        return NULL;
    takes_left--;
    return memset(keep(size), 0xa5, size);
}

int forget_recordings(void **state)
{
    (void)state;
    while (block_count)
        free(blocks[--block_count]);
    takes_left = SIZE_MAX;
    return 0;
}

struct saved saved_recording(const char *name)
{
    TEXT(path, 200);
    text_printf(path, "%s/%s", FOLDER, name);
    struct stat status;
    if (stat(path->string, &status) != 0)
        fail_msg("%s is missing; add it to RECORDED in mk/test.mk", path->string);
    uint64_t *contents = keep(status.st_size);
    int file = open(path->string, O_RDONLY);
    assert_int_equal(read(file, contents, status.st_size), status.st_size);
    close(file);
    const uint8_t *map = (const uint8_t *)(contents + 1), *parcel = map + (*contents + 7) / 8 * 8;
    return (struct saved){{map, *contents},
                          {parcel, (const uint8_t *)contents + status.st_size - parcel}};
}

struct recording *real_recording(const char *name)
{
    struct saved saved = saved_recording(name);
    struct recording *recording = keep(sizeof *recording);
    assert_null(recording_load(recording, saved.map, &saved.parcel, take_for_test));
    return recording;
}

void each_recording(void (*visit)(const char *name))
{
    struct dirent **entries;
    int count = scandir(FOLDER, &entries, NULL, alphasort);
    assert_true(count > 2);
    for (int i = 0; i < count; free(entries[i++]))
        if (entries[i]->d_name[0] != '.')
            visit(entries[i]->d_name);
    free(entries);
}
