/* --gif: a run, perhaps beside the recording that it replays. */
#include "arena/program.h"
#include "common/plot.h"

enum { USUAL_FRAMES = 300, PIXELS = 420, MAX_PANELS = 2 };
static const double FRAME_SECONDS = 0.08;

typedef struct {
    const sskin_take *take;
    double start;    /* its time in the first frame, s */
    double shift[2]; /* from its place to the film's, m */
} panel;

/* The first shape of a picture is the floor, with opposite corners in rows 1 and 3. The floors are
 * laid side by side from the origin, with their tops level. */
static FILE *begin(const sskin_arena *arena, panel *panels, size_t count) {
    double width = 0, height = 0;
    for (panel *next = panels; next < panels + count; next++) {
        sskin_columns *picture = NULL;
        cli_check(sskin_arena_draw(arena, next->take, next->start, &picture));
        const double *x = sskin_columns_numbers(picture, "x");
        const double *y = sskin_columns_numbers(picture, "y");

        next->shift[0] = width - x[1];
        next->shift[1] = -y[3];
        width += x[3] - x[1];
        height = fmax(height, y[3] - y[1]);
        sskin_columns_free(picture);
    }

    const double scale = PIXELS * sqrt((double)count / (width * height));
    FILE *film =
        plot_begin_animation((int)ceil(scale * width), (int)ceil(scale * height), FRAME_SECONDS);
    fprintf(film,
            "unset border; unset tics; unset key; set margins 0,0,0,0\n"
            "set style fill solid noborder; set xrange [0:%g]; set yrange [%g:0]\n",
            width, -height);
    return film;
}

static void write_shapes(FILE *film, const sskin_arena *arena, const panel *shown, double time) {
    sskin_columns *picture = NULL;
    cli_check(sskin_arena_draw(arena, shown->take, shown->start + time, &picture));
    const double *x = sskin_columns_numbers(picture, "x");
    const double *y = sskin_columns_numbers(picture, "y");
    const double *shape = sskin_columns_numbers(picture, "shape");
    const double *colour = sskin_columns_numbers(picture, "colour");

    for (size_t i = 0; i < sskin_columns_rows(picture); i++)
        fprintf(film, "%s%.5f,%.5f,%.0f\n", i == 0 || shape[i] != shape[i - 1] ? "\n" : "",
                x[i] + shown->shift[0], y[i] + shown->shift[1], colour[i]);
    sskin_columns_free(picture);
}

void animate(const char *path, const sskin_arena *arena, const sskin_take *take, double step) {
    const double duration = sskin_take_time(take)[sskin_take_frame_count(take) - 1];
    if (isnan(step))
        step = fmax(FRAME_SECONDS, duration / USUAL_FRAMES);
    const size_t frames = (size_t)(duration / step + 1e-9) + 1;

    sskin_take *recording = NULL;
    if (setup.recording != NULL)
        cli_check(sskin_arena_prepare_drawing(arena, setup.recording, &recording));
    panel panels[MAX_PANELS] = {{take}, {recording, setup.recording_start}};
    const size_t count = recording != NULL ? 2 : 1;

    FILE *film = begin(arena, panels, count);
    if (recording != NULL)
        fputs("set label 2 'Simulated' at screen 0,0 offset 1,1 front\n"
              "set label 3 'Recorded' at screen 1,0 offset -1,1 right front\n",
              film);
    for (size_t frame = 0; frame < frames; frame++) {
        fprintf(film,
                "set label 1 '%.1f s' at screen 0,1 offset 1,-1 front\n"
                "plot '-' using 1:2:3 with filledcurves closed lc rgb variable\n",
                (double)frame * step);
        for (size_t i = 0; i < count; i++)
            write_shapes(film, arena, &panels[i], (double)frame * step);
        fputs("e\n", film);
    }

    plot_end(film, path);
    sskin_take_free(recording);
}
