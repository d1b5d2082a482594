#include "cli/output/text/page.h"

#include "cli/util/fail.h"
#include "cli/util/utf8.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char *const ink_codes[] = {
    [INK_STRONG] = "1",     [INK_FAINT] = "2",   [INK_ERROR] = "1;31",
    [INK_WARNING] = "1;35", [INK_NOTE] = "1;36",
};

void page_open(struct page *page, bool colour) {
    *page = (struct page){.colour = colour};
    page->stream = open_memstream(&page->text, &page->length);
    if (!page->stream)
        fail_out_of_memory();
}

char *page_close(struct page *page) {
    if (ferror(page->stream) || fclose(page->stream) != 0)
        fail_out_of_memory();
    return page->text;
}

struct glyph {
    char shown[12];
    size_t taken, width;
};

static struct glyph next_glyph(const char *text) {
    uint32_t character;
    size_t length = utf8_decode(text, &character);
    struct glyph glyph = {.taken = length ? length : 1, .width = 1};
    if (length == 0 || character < ' ' || character == 0x7f)
        glyph.width = (size_t)snprintf(glyph.shown, sizeof glyph.shown, "\\x%02x", (uint8_t)*text);
    else if (utf8_is_wide_control(character))
        glyph.width = (size_t)snprintf(glyph.shown, sizeof glyph.shown, "\\u%04x", character);
    else
        memcpy(glyph.shown, text, length);
    return glyph;
}

/* How much of the text's start is printable ASCII, which is shown as it is. */
static size_t plain_length(const char *text) {
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~')
        length++;
    return length;
}

void page_put(struct page *page, enum ink ink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);

    bool inked = page->colour && ink != INK_PLAIN;
    if (inked)
        fprintf(page->stream, "\033[%sm", ink_codes[ink]);
    size_t plain = plain_length(text);
    fwrite(text, 1, plain, page->stream);
    for (const char *at = text + plain; *at;) {
        struct glyph glyph = next_glyph(at);
        fputs(glyph.shown, page->stream);
        at += glyph.taken;
    }
    if (inked)
        fputs("\033[0m", page->stream);
    free(text);
}

void page_end_line(struct page *page) {
    fputc('\n', page->stream);
    page->lines++;
}

size_t page_width(const char *text) {
    size_t width = plain_length(text);
    for (text += width; *text;) {
        struct glyph glyph = next_glyph(text);
        width += glyph.width;
        text += glyph.taken;
    }
    return width;
}

static const char *skip_width(const char *text, size_t width) {
    for (size_t skipped = 0; *text && skipped < width;) {
        struct glyph glyph = next_glyph(text);
        skipped += glyph.width;
        text += glyph.taken;
    }
    return text;
}

void page_put_short(struct page *page, enum ink ink, const char *text, size_t limit) {
    size_t width = page_width(text), tail = limit / 3;
    if (width <= limit) {
        page_put(page, ink, "%s", text);
        return;
    }
    const char *head_end = skip_width(text, limit - tail - strlen("..."));
    page_put(page, ink, "%.*s...%s", (int)(head_end - text), text, skip_width(text, width - tail));
}

void page_pad(struct page *page, size_t used, size_t wanted) {
    for (; used < wanted; used++)
        fputc(' ', page->stream);
}
