/* Relays signals and job control between `run` and its program. The two share a process group,
 * so the terminal and the shell treat them as one job. */
#ifndef HANDLESAN_RUN_SIGNALS_H
#define HANDLESAN_RUN_SIGNALS_H

#include "cli/run/read_ahead.h"
#include "common/protocol.h"

#include <sys/types.h>

/* Blocks every signal. Those that arrive before the program has started are passed on later. */
void signals_take_over(void);

/* In the child: restores what signals_take_over changed, and asks to be killed if the parent dies.
 */
void signals_restore_in_child(void);

struct program_end {
    int status;    /* from waitpid */
    bool was_sent; /* someone had sent `run` the signal that ended the program */
    enum faulted_thread thread;
};

/* Passes signals on, and stops and continues with the program until it ends. It reads ahead
 * while no signal is waiting. After the end, a signal such as SIGTERM ends this process only after
 * 10 seconds, so the report can finish. */
struct program_end signals_relay_until_end(pid_t program, struct read_ahead *ahead);

#endif
