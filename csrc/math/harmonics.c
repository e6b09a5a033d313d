#include "math/harmonics.h"

// 4 pi times the squared normalisation of each polynomial.
static const double NORMS[GB_SH_COUNT] = {1, 3, 3, 3, 15, 15, 1.25, 15, 3.75};
// What the clamped cosine, divided by pi, keeps of each (Ramamoorthi and Hanrahan 2001).
static const double COSINE_LOBE[GB_SH_COUNT] = {1, 2.0 / 3, 2.0 / 3, 2.0 / 3, 0.25, 0.25, 0.25, 0.25, 0.25};

typedef struct {
    double values[GB_SH_COUNT];
} polynomials;

static polynomials polynomials_at(gb_vec3 d) {
    return (polynomials){{1, d.y, d.z, d.x, d.x * d.y, d.y * d.z, 3 * d.z * d.z - 1, d.x * d.z, d.x * d.x - d.y * d.y}};
}

void gb_sh_add(gb_vec3 sh[GB_SH_COUNT], gb_vec3 towards, gb_vec3 irradiance) {
    polynomials p = polynomials_at(towards);
    for (int i = 0; i < GB_SH_COUNT; i++)
        sh[i] = gb_add(sh[i], gb_scale(irradiance, p.values[i] * NORMS[i] * COSINE_LOBE[i] * (0.25 / GB_PI)));
}

void gb_sh_add_lamp(gb_vec3 sh[GB_SH_COUNT], gb_vec3 towards, gb_vec3 irradiance) {
    gb_sh_add(sh, towards, gb_scale(irradiance, 16.0 / 17));
}

// The mean over an icosahedron's twelve corners integrates polynomials of up to the fifth degree exactly.
void gb_sh_add_turned(gb_vec3 sh[GB_SH_COUNT], const gb_vec3 other[GB_SH_COUNT], const gb_mat4 *turn, double scale) {
    enum { CORNERS = 12 };
    for (int corner = 0; corner < CORNERS; corner++) {
        double xyz[3] = {0};
        xyz[corner % 3] = corner / 3 % 2 ? -1 : 1;
        xyz[(corner + 1) % 3] = (corner / 6 ? -1 : 1) * (1 + sqrt(5)) / 2;
        gb_vec3 direction = gb_normalize(gb_vec3_at(xyz)), value = {0};
        polynomials before = polynomials_at(direction), after = polynomials_at(gb_transform_direction(turn, direction));
        for (int i = 0; i < GB_SH_COUNT; i++) value = gb_add(value, gb_scale(other[i], before.values[i]));
        for (int i = 0; i < GB_SH_COUNT; i++)
            sh[i] = gb_add(sh[i], gb_scale(value, after.values[i] * NORMS[i] * scale / CORNERS));
    }
}
