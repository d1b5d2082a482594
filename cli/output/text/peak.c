#include "cli/output/text/peak.h"

#include "cli/output/text/processes.h"

void text_put_peak(struct page *page, const struct report *report) {
    const struct process *highest = NULL;
    list_each_value (process, &report->processes)
        if (process->memory &&
            (!highest || process->memory->held.peak_bytes > highest->memory->held.peak_bytes))
            highest = process;
    if (!highest)
        return;
    const struct memory_amounts *held = &highest->memory->held;
    page_put(page, INK_STRONG, "handlesan: ");
    page_put(page, INK_PLAIN, "peak memory: %s byte%s in %s handle%s",
             thousands(held->peak_bytes).text, plural(held->peak_bytes),
             thousands(held->peak_count).text, plural(held->peak_count));
    if (report->processes.count > 1) {
        page_put(page, INK_PLAIN, ", in ");
        text_put_process(page, highest);
    }
    page_end_line(page);
}
