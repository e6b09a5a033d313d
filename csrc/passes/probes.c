#include "passes/passes.h"

static gb_access access(const gb_frame *frame, GB_NO_DATA) {
    (void)frame;
    return (gb_access){0};
}

const gb_pass gb_probes_pass = {"probes", GB_STAGE_SETUP, access, NULL};

gb_array gb_probe_faces_layout(const gb_settings *settings) {
    (void)settings;
    return (gb_array){0};
}

void gb_read_probe_faces(gb_reader *reader, void *destination) {
    (void)reader, (void)destination;
}
