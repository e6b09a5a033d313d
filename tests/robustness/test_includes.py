"""`#include` in users' GLSL."""

import pytest

import gbuffer as gb

INCLUDE = '#include "lib/sdf.glsl"\n'
MAIN = "void mainImage(out vec4 c, vec2 p) { c = vec4(sd_sphere(vec3(3, 4, 0), 1.0)); }"


@pytest.mark.parametrize(
    "includes",
    [
        f"#if 0\n{INCLUDE}#endif\n{INCLUDE}",
        f"#if 1\n{INCLUDE}#endif\n{INCLUDE}",
        f"#ifdef ABSENT\n{INCLUDE}#else\n{INCLUDE}{INCLUDE}#endif\n",
        f"{INCLUDE}#if 0\n{INCLUDE}#endif\n",
    ],
)
def test_a_file_under_conditionals_counts_once_and_leaves_line_numbers_right(includes):
    assert gb.shadertoy(includes + MAIN, width=1, height=1)[0, 0, 0] == pytest.approx(4)
    line = includes.count("\n") + 1
    with pytest.raises(gb.ShaderError, match=rf"line {line}: .*\n +float oops = missing;"):
        gb.shadertoy(f"{includes}float oops = missing;\n{MAIN}", width=1, height=1)
