#include "common/sources.h"

#include <stdlib.h>

source *sources;
size_t source_count;

/* An option that holds for the files after it, and the number of files before its uses. */
typedef struct {
    const char *name;
    size_t uses, before_first, before_last;
} group_option;

static group_option mass_option = {"--ring-mass"}, name_option = {"--inactive"};
static source next; /* what the options so far say of the next file */
static double *masses;
static bool masses_in_a_row;

void reserve_sources(size_t arguments) {
    sources = cli_allocate(arguments, sizeof *sources);
    masses = cli_allocate(arguments, sizeof *masses);
    next.inactive = cli_allocate(arguments, sizeof *next.inactive);
}

static bool awaits_file(const group_option *option) {
    return option->uses > 0 && option->before_last == source_count;
}

static void use(group_option *option) {
    if (option->uses++ == 0)
        option->before_first = source_count;
    option->before_last = source_count;
}

const char *read_mass(const char *text) {
    const char *problem = cli_read_mass(text, &next.ring_mass);
    masses[mass_option.uses] = next.ring_mass;
    masses_in_a_row |= awaits_file(&mass_option);
    use(&mass_option);
    return problem;
}

/* Names in a row form one group. */
const char *read_inactive(const char *text) {
    if (!awaits_file(&name_option)) {
        next.inactive += next.inactive_count;
        next.inactive_count = 0;
        use(&name_option);
    }
    next.inactive[next.inactive_count++] = text;
    return NULL;
}

const char *read_drive(const char *path) {
    next.drive = path;
    return NULL;
}

const char *add_file(const char *path) {
    next.name = path;
    sources[source_count++] = next;
    next.drive = NULL;
    return NULL;
}

/* True if the option was given once, after all the files: it then holds for them all. */
static bool holds_for_all(const group_option *option, bool leaves_files_out) {
    if (option->uses == 1 && awaits_file(option))
        return true;
    if (awaits_file(option) || leaves_files_out)
        cli_fail_usage("put each %s before the files that it is for", option->name);
    return false;
}

void settle_files(bool all_or_none) {
    if (next.drive != NULL)
        cli_fail_usage("put each --drive before the file that it is for");
    const bool one_mass =
        holds_for_all(&mass_option, masses_in_a_row || (all_or_none && mass_option.before_first));
    const bool one_group = holds_for_all(&name_option, false);

    for (size_t i = 0; i < source_count; i++) {
        if (one_mass)
            sources[i].ring_mass = next.ring_mass;
        if (one_group)
            sources[i].inactive_count = next.inactive_count;
    }
}

void plan_samples(size_t each) {
    enum { NAME_SIZE = 32 };
    static const double three_rings[] = {0.12, 0.0295, 0.00978};
    const double *mass = mass_option.uses > 0 ? masses : three_rings;

    free(sources);
    source_count = (mass_option.uses > 0 ? mass_option.uses : 3) * each;
    sources = cli_allocate(source_count, sizeof *sources + NAME_SIZE);
    for (size_t i = 0; i < source_count; i++) {
        char *name = (char *)(sources + source_count) + i * NAME_SIZE;
        snprintf(name, NAME_SIZE, "sample%zu", i);
        sources[i] = (source){name, .ring_mass = mass[i / each]};
    }
    cli_note("no file was given, so these are %zu sampled trials of the model", source_count);
}
