/* UTF-8, whatever the locale. */
#ifndef HANDLESAN_UTF8_H
#define HANDLESAN_UTF8_H

#include <stddef.h>
#include <stdint.h>

/* Reads the first character of a string. Returns its length in bytes, or 0 if it is not valid. */
size_t utf8_decode(const char *text, uint32_t *character);

#endif
