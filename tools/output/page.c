/* Puts the files of page/ and a recording together.
 *
 * The recording goes in compressed, as Base64. That keeps the page small, and no text of the
 * program's is ever next to markup. */
#include "tools/output/page.h"

#include "tools/pictures/deltas.h"

#include <gio/gio.h>

#define FILE_BYTES(name) ".incbin \"tools/page/" name "\"\n"
#define EMBED(symbol, files)                                                                       \
    __asm__(".pushsection .rodata\n" #symbol ":\n" files ".byte 0\n.popsection");                  \
    extern const char(symbol)[] __attribute__((visibility("hidden")))

// clang-format off
EMBED(page_markup, FILE_BYTES("page.html"));
EMBED(page_style, FILE_BYTES("page.css") FILE_BYTES("stack.css"));
EMBED(page_script,
      FILE_BYTES("elements.js")
      FILE_BYTES("recording.js")
      FILE_BYTES("moves.js")
      FILE_BYTES("panes.js")
      FILE_BYTES("arrows.js")
      FILE_BYTES("stack.js")
      FILE_BYTES("predict.js")
      FILE_BYTES("viewer.js")
      FILE_BYTES("keys.js")
      FILE_BYTES("controls.js"));
// clang-format on

static char *pack(const char *document, size_t size, GError **error)
{
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1);
    g_autoptr(GOutputStream) stream = g_converter_output_stream_new(memory, G_CONVERTER(zlib));
    if (!g_output_stream_write_all(stream, document, size, NULL, NULL, error) ||
        !g_output_stream_close(stream, NULL, error))
        return NULL;
    GMemoryOutputStream *packed = G_MEMORY_OUTPUT_STREAM(memory);
    return g_base64_encode(g_memory_output_stream_get_data(packed),
                           g_memory_output_stream_get_data_size(packed));
}

GString *page_make(const char *document, size_t size, GError **error)
{
    g_autoptr(GString) deltas = deltas_make(document, size, error);
    g_autofree char *recording = deltas ? pack(deltas->str, deltas->len, error) : NULL;
    if (!recording)
        return NULL;
    GString *page = g_string_new(page_markup);
    g_string_replace(page, "/* STYLE */", page_style, 1);
    g_string_replace(page, "/* SCRIPT */", page_script, 1);
    g_string_replace(page, "RECORDING", recording, 1);
    return page;
}
