/* Text for a terminal or a log. A page is built in memory, so that it can go out in one write. To
 * write to a stream instead, set `stream` and neither open nor close the page. */
#ifndef HANDLESAN_PAGE_H
#define HANDLESAN_PAGE_H

#include <stdbool.h>
#include <stdio.h>

enum ink { INK_PLAIN, INK_STRONG, INK_FAINT, INK_ERROR, INK_WARNING, INK_NOTE };

struct page {
    FILE *stream;
    char *text;
    size_t length;
    bool colour;
    bool is_verbose; /* stacks keep the frames that have no names, or come with the language */
    size_t lines;    /* how many have been ended */
};

/* The page must stay where it is until it is closed. */
void page_open(struct page *page, bool colour);
/* Returns the text, which the caller frees. */
char *page_close(struct page *page);

/* Escapes every character that could move the cursor, end the line or reorder what is shown. */
__attribute__((format(printf, 3, 4))) void page_put(struct page *page, enum ink ink,
                                                    const char *format, ...);
void page_end_line(struct page *page);

/* How many characters page_put shows for this text. */
size_t page_width(const char *text);
/* Puts the text, with "..." for its middle if it has more than `limit` characters. */
void page_put_short(struct page *page, enum ink ink, const char *text, size_t limit);
/* Puts the spaces that take a text of width `used` to width `wanted`. */
void page_pad(struct page *page, size_t used, size_t wanted);

#endif
