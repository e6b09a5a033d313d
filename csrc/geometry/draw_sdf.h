// What the prepass needs to know of distance fields.
#pragma once

#include "scene/snapshot.h"

// Whether an item stores its hits in GB_PREPASS_HITS, for later passes to read instead of marching again.
bool gb_reuses_prepass(const gb_item *item);
