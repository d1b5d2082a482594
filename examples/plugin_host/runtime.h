/* A toy device runtime. Starts are counted, and the last stop takes all buffers with it. */
#ifndef RUNTIME_H
#define RUNTIME_H

struct buffer;

void runtime_start(void);
void runtime_stop(void);
struct buffer *buffer_create(void);
void buffer_destroy(struct buffer *buffer);

#endif
