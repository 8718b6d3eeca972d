/* Markdown as GitHub reads it, and as the site shows it. */
#pragma once

#include <cmark-gfm.h>
#include <glib.h>

cmark_node *markdown_parse(const char *text);

/* A link to a lesson or to a source file leads to its page. Any other link into the checkout has
 * nothing to lead to, and becomes plain text. Frees `document`. */
char *markdown_render(cmark_node *document);

/* Adds one line of Markdown, without a paragraph around it. */
void add_inline(GString *html, const char *markdown);

/* A block that renders as `html`. */
cmark_node *html_block(const char *html);

/* What the one group of `pattern` matches in `text`, where ^ and $ match at each line; or NULL. */
char *captured(const char *pattern, const char *text);
