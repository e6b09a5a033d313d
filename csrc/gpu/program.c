#include "gpu/program.h"

#include "base/error.h"
#include "base/memory.h"
#include "gpu/placement.h"
#include "gpu/reflect.h"
#include "gpu/state.h"

enum { LOG_BYTES = 8192 };

static const struct {
    GLenum type;
    const char *name;
} stages[GB_STAGE_COUNT] = {{GL_VERTEX_SHADER, "VERTEX"},
                            {GL_GEOMETRY_SHADER, "GEOMETRY"},
                            {GL_FRAGMENT_SHADER, "FRAGMENT"},
                            {GL_COMPUTE_SHADER, "COMPUTE"}};

static uint64_t key_of(const gb_program_desc *desc) {
    uint64_t key = desc->uniform_set;
    for (size_t i = 0; i < GB_COUNT(desc->defines); i++) key = gb_hash_text(key, desc->defines[i]);
    for (int stage = 0; stage < GB_STAGE_COUNT; stage++)
        for (const gb_source *piece = desc->stages[stage]; piece < desc->stages[stage] + GB_MAX_PIECES; piece++)
            if (piece->file || piece->text)
                key = gb_hash_text(key + (uint64_t)stage, piece->file ? piece->file : piece->text);
    return key;
}

static void fail_with_log(const char *what, const gb_assembly *assembly, const char *log) {
    gb_text explanation = {0};
    gb_explain_log(assembly, log, &explanation);
    gb_fail(GB_ERROR_SHADER, "the GLSL did not %s:%s", what, explanation.length ? explanation.chars : log);
    gb_text_free(&explanation);
}

static void compile(GLuint program, GLenum type, const gb_assembly *assembly) {
    GLuint shader = glCreateShader(type);
    GLint compiled = 0;
    glShaderSource(shader, 1, (const GLchar *const *)&assembly->text.chars, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[LOG_BYTES] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fail_with_log("compile", assembly, log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static bool add_stage(GLuint program, const gb_program_desc *desc, gb_shader_stage stage) {
    gb_assembly assembly = {0};
    gb_text_format(&assembly.text, "#version 450 core\n#define GB_%s_STAGE\n", stages[stage].name);
    for (size_t i = 0; i < GB_COUNT(desc->defines); i++)
        if (desc->defines[i]) gb_text_format(&assembly.text, "%s\n", desc->defines[i]);
    for (int i = 0; i < GB_MAX_PIECES; i++) gb_assemble(&assembly, desc->stages[stage][i]);
    if (assembly.origin_count && !gb_failed()) compile(program, stages[stage].type, &assembly);
    gb_text_free(&assembly.text);
    return assembly.origin_count;
}

// An attached shader stays in memory, with its source and all that the compiler made of it.
static void release_shaders(GLuint program) {
    GLuint shaders[GB_STAGE_COUNT];
    GLsizei count = 0;
    glGetAttachedShaders(program, GB_STAGE_COUNT, &count, shaders);
    for (GLsizei i = 0; i < count; i++) glDetachShader(program, shaders[i]);
}

static void link_program(GLuint program) {
    GLint linked = 0;
    glLinkProgram(program);
    release_shaders(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) return;
    char log[LOG_BYTES] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    fail_with_log("link", &(gb_assembly){0}, log);
}

static void destroy(void *pointer) {
    gb_program *program = pointer;
    glDeleteProgram(program->id);
    free(program->slots);
    free(program);
}

static gb_program *build(const gb_program_desc *desc) {
    gb_program *program = gb_allocate(1, sizeof *program);
    if (!program) return NULL;
    program->id = glCreateProgram();
    for (int stage = 0; stage < GB_COMPUTE_STAGE; stage++) add_stage(program->id, desc, (gb_shader_stage)stage);
    bool is_compute = add_stage(program->id, desc, GB_COMPUTE_STAGE);
    if (!gb_failed()) link_program(program->id);
    if (!gb_failed()) gb_reflect(program);
    if (!gb_failed() && is_compute) glGetProgramiv(program->id, GL_COMPUTE_WORK_GROUP_SIZE, program->group_size);
    return program;
}

const gb_program *gb_program_get(const gb_program_desc *desc) {
    if (gb_failed()) return NULL;
    uint64_t key = key_of(desc);
    gb_program *program = gb_cache_get(&gb_gpu.programs, key);
    return program ? program : gb_cache_put(&gb_gpu.programs, key, (gb_cached){build(desc), destroy, .cost = 1});
}

void gb_program_use(const gb_program *program) {
    glUseProgram(program->id);
}

static GLuint groups(int size, int group_size) {
    return (GLuint)((GB_MAX(size, 1) + group_size - 1) / group_size);
}

void gb_dispatch(const gb_program *program, int width, int height, int depth) {
    if (gb_failed()) return;
    gb_placement_spread();
    // OpenGL 4.5, 7.12.2: without this, its stores may overtake earlier draws that still read or write the image.
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    glDispatchCompute(groups(width, program->group_size[0]), groups(height, program->group_size[1]),
                      groups(depth, program->group_size[2]));
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}
