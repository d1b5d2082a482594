/* symbols_bare_name, remembered: a big report asks for the same few names at every frame. */
#ifndef HANDLESAN_FINDINGS_BARE_NAMES_H
#define HANDLESAN_FINDINGS_BARE_NAMES_H

/* The result lives until the command exits. */
const char *bare_name_of(const char *function);

#endif
