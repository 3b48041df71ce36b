/* --forecast: how well the arena foretells each move of a driven recording. */
#include "arena/program.h"
#include "common/plot.h"
#include "common/table.h"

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

    plot_panels("forecast");
    plot_text("position", "%.2f", *sskin_columns_numbers(scores, "position"));
    plot_text("heading", "%.2f", *sskin_columns_numbers(scores, "heading"));
    plot_table("changes", changes);
    plot_save(request->plot);

    sskin_columns_free(scores);
    sskin_columns_free(changes);
    sskin_take_free(take);
}
