// Draws the scene as a reflection probe sees it.
#pragma once

#include "frame/frame.h"

// Called with each face's radiance and coverage, in the order +X, -X, +Y, -Y, +Z, -Z.
typedef void (*gb_face_receiver)(gb_image *hdr, int face, void *argument);

// Whether an item is part of what a probe captures.
bool gb_probe_sees(const gb_frame *frame, const gb_probe *probe, const gb_item *item);
// Without `with_background`, what nothing covers is black. The frame's blocks are bound again afterwards.
void gb_capture_probe(const gb_frame *frame, const gb_probe *probe, bool with_background, gb_face_receiver receive,
                      void *argument);
