/* --forecast: how well the arena foretells each move of a driven recording. */
#include "arena/program.h"
#include "common/plot.h"
#include "common/table.h"

static void draw(const char *path, const sskin_columns *scores, const sskin_columns *changes) {
    static const char *const names[] = {"real_x",     "real_y",     "real_heading",
                                        "forecast_x", "forecast_y", "forecast_heading"};
    enum { WIDTH = sizeof names / sizeof *names };
    FILE *script = plot_begin(path, 8.6, 4.3);

    fputs("$changes << END\n", script);
    for (size_t row = 0; row < sskin_columns_rows(changes); row++)
        for (size_t i = 0; i < WIDTH; i++)
            table_number(script, sskin_columns_numbers(changes, names[i])[row],
                         i + 1 < WIDTH ? ',' : '\n');
    fputs("END\n", script);

    plot_number(script, "position", *sskin_columns_numbers(scores, "position"));
    plot_number(script, "heading", *sskin_columns_numbers(scores, "heading"));
    plot_include(script, "arena/forecast.gp");
    plot_end(script, path);
}

void forecast(const cli_request *request, const sskin_arena *arena, unsigned threads) {
    sskin_take *take = take_input_read(request, setup.forecast);
    sskin_columns *scores = NULL, *changes = NULL;
    cli_check(sskin_arena_forecast(arena, take, setup.moves > 0 ? setup.moves : 1, threads, &scores,
                                   &changes));

    cli_warnings(scores);
    table_write(cli_output(), scores);
    if (setup.changes != NULL) {
        FILE *file = cli_create(setup.changes);
        table_write(file, changes);
    }
    if (request->plot != NULL)
        draw(request->plot, scores, changes);

    sskin_columns_free(scores);
    sskin_columns_free(changes);
    sskin_take_free(take);
}
