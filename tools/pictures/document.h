/* The kernel's document for a diagram, parsed. It has one step. */
#pragma once

#include "tools/base/error.h"

#include <jansson.h>
#include <stdint.h>

typedef struct document {
    json_t *lines;     /* an array, which owns all the rest */
    GHashTable *parts; /* by id */
    json_t *run, *step;
} Document;

Document *document_parse(const char *text, size_t size, GError **error);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* Parses the line at *at, and moves past it. The caller owns the result. NULL if it is damaged. */
json_t *document_line(const char *text, size_t size, size_t *at, GError **error);

/* The part whose id is `reference`; NULL if there is none. */
json_t *document_part(const Document *document, const json_t *reference);

/* The parts whose ids are in an object's field, or in the list that the step's field refers to. */
GPtrArray *document_parts(const Document *document, const json_t *object, const char *field);
GPtrArray *document_list(const Document *document, const char *field);

/* A missing field, or a missing object, gives "", 0 or false. */
const char *get_string(const json_t *object, const char *field);
uint64_t get_address(const json_t *object, const char *field);
unsigned get_number(const json_t *object, const char *field);
bool get_flag(const json_t *object, const char *field);
bool field_is(const json_t *object, const char *field, const char *value);
