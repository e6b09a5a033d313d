// The scanlines of a Radiance .hdr file.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Decodes flat or run-length scanlines into (rows, columns, 4) floats with an alpha of 1.
bool gb_decode_rgbe(const uint8_t *bytes, size_t size, size_t rows, size_t columns, float *rgba);
