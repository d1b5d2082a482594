/* A stack's frames in the text report: one line each, with the name and then the place. */
#ifndef HANDLESAN_OUTPUT_TEXT_FRAMES_H
#define HANDLESAN_OUTPUT_TEXT_FRAMES_H

#include "cli/model/stack.h"
#include "cli/output/text/page.h"

/* The width of the stack's widest name that is worth aligning to, if that is more than `widest`. */
size_t text_name_column(const struct page *page, const struct stack *stack, size_t widest);

/* The places start after `column`, or after the stack's own widest name. */
void text_put_frames(struct page *page, const struct stack *stack, size_t column);

#endif
