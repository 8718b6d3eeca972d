/* Files: the user's, framewalk's own, and scratch files that never touch a disk. */
#pragma once

#include "tools/base/error.h"

#define MIB ((size_t)1 << 20)

/* docs/command.md states these. */
#define SOURCE_LIMIT  (4 * MIB)
#define INPUT_LIMIT   (16 * MIB)
#define GIVEN_LIMIT   (16 * MIB) /* all that --file names */
#define ELF_LIMIT     (64 * MIB)
#define ARCHIVE_LIMIT (128 * MIB)

#define TMPDIR_ADVICE "set TMPDIR to a folder that you may write to and that has room"

/* A descriptor that closes at the end of its scope: `g_auto(descriptor) fd = ...`. */
typedef int descriptor;
void descriptor_close(descriptor fd);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(descriptor, descriptor_close, -1)

/* An array of descriptors that closes them. */
GArray *descriptors_new(void);

/* The path of a kernel or of labs/. Both lie beside the executable, built or installed. */
char *data_path(const char *name);

/* Everything up to the end of `fd` or of the file, or NULL, also if that is more than `limit`. The
 * bytes are followed by a NUL that their size leaves out. `name` is for the message. */
GBytes *read_stream(int fd, const char *name, size_t limit, GError **error);
GBytes *read_file(const char *path, size_t limit, GError **error);
GBytes *read_data(const char *name, GError **error); /* at its data_path */

/* Whether sources include such a file. */
bool is_header(const char *name);

/* Neither has to exist. */
bool is_same_file(const char *one, const char *other);

GBytes *gzip(const void *bytes, size_t size, GError **error);

/* Waits for a slow reader. On failure, errno says why. */
bool write_all(int fd, const void *bytes, size_t size);

/* Opens nothing, so a run that fails leaves no empty file, and an older one as it was. */
bool check_writable(const char *path, GError **error);

/* Writes one of the user's files. If that fails or is interrupted, an older one stays whole. */
bool save_file(const char *path, const void *bytes, size_t size, GError **error);

/* Removes as much of it as it can, and follows no link. */
void remove_tree(const char *folder);

/* A file in memory, or -1. It has no name, so it is gone however the command ends. */
int scratch_open(GError **error);

/* A path under which this process and its children can open a scratch file. */
char *scratch_path(int fd);

/* What a child wrote to a scratch file, as a string. */
char *scratch_text(int fd);
