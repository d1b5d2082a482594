/* A finding's location: the innermost frame of its first stack that belongs to the user's own
 * logic. docs/findings.md lists the frames that are passed over. */
#ifndef HANDLESAN_ANALYSIS_LOCATION_H
#define HANDLESAN_ANALYSIS_LOCATION_H

#include "cli/model/stack.h"

struct texts;

/* Whether the frame is code that the user wrote, as opposed to a runtime's, the standard library's,
 * a vendor's header or generated code. */
bool frame_is_users(const struct frame *frame);

/* Whether a native frame is code of the C++ or Rust standard library, or of an interpreter. */
enum language_part frame_language_part(const struct frame *frame);

/* Whether the stack has an interpreter's frames, which look alike for any script, and no Python
 * frames in their place. */
bool stack_is_interpreted(const struct stack *stack);

/* The index of the location, at or beyond `start`. `wrappers` are the patterns of the option
 * `wrapper`. If every frame is passed over, it is the best of those, and for no frames it is 0. */
size_t location_in(const struct stack *stack, size_t start, const struct texts *wrappers);

/* The stack's location as text, such as "drain at queue.c:12". The caller frees it. */
char *location_line(const struct stack *stack, const struct texts *wrappers);

#endif
