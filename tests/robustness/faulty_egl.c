// A stand-in libEGL.so.1 that forwards to the real one, named by REAL_EGL. It lists the first real device three times:
// as a GPU that does not start, as CUDA's device 1 and as CUDA's device 0. FAULT names what goes wrong in GL.
// With GPU_NAME they do not admit to being software.
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CONTEXT_RESET = 0x8253, OUT_OF_MEMORY = 0x505, RENDERER = 0x1F01 };

static void *real(const char *name) {
    void *(*find)(const char *) = dlsym(dlopen(getenv("REAL_EGL"), RTLD_NOW), "eglGetProcAddress");
    return find(name);
}

static int fault_is(const char *name) {
    return getenv("FAULT") && !strcmp(getenv("FAULT"), name);
}

static unsigned query_devices(int capacity, void **devices, int *count) {
    for (*count = 0; *count < 3 && *count < capacity; ++*count) devices[*count] = (void *)(intptr_t)(*count + 1);
    return 1;
}

static const char *query_device_string(void *device, int name) {
    return "EGL_NV_device_cuda";
}

static unsigned query_device_attribute(void *device, int name, intptr_t *value) {
    *value = 3 - (intptr_t)device;
    return 1;
}

static void *get_display(unsigned platform, void *device, const int *attributes) {
    int count;
    if ((intptr_t)device == 1) return NULL;
    ((unsigned (*)(int, void **, int *))real("eglQueryDevicesEXT"))(1, &device, &count);
    return ((void *(*)(unsigned, void *, const int *))real("eglGetPlatformDisplayEXT"))(platform, device, attributes);
}

static _Thread_local unsigned is_lost, pending_error;

static unsigned reset_status(void) {
    is_lost |= fault_is("reset");
    return is_lost ? CONTEXT_RESET : 0;
}

int checks_before_error = -1;

static unsigned get_error(void) {
    if (checks_before_error >= 0 && checks_before_error-- == 0) return OUT_OF_MEMORY;
    unsigned error = pending_error ? pending_error : ((unsigned (*)(void))real("glGetError"))();
    pending_error = 0;
    return error;
}

static void texture_storage(unsigned texture, int levels, unsigned format, int width, int height) {
    void (*forward)(unsigned, int, unsigned, int, int) = real("glTextureStorage2D");
    if (fault_is("memory"))
        pending_error = OUT_OF_MEMORY;
    else
        forward(texture, levels, format, width, height);
}

static void bind_range(unsigned target, unsigned index, unsigned buffer, intptr_t offset, intptr_t size) {
    void (*forward)(unsigned, unsigned, unsigned, intptr_t, intptr_t) = real("glBindBufferRange");
    forward(target, index, buffer, offset + fault_is("misaligned"), fault_is("short_block") ? 16 : size);
}

static const char *get_string(unsigned name) {
    const char *(*forward)(unsigned) = real("glGetString");
    return name == RENDERER && getenv("GPU_NAME") ? getenv("GPU_NAME") : forward(name);
}

intptr_t uploaded_bytes;

static void buffer_storage(unsigned buffer, intptr_t size, const void *data, unsigned flags) {
    void (*forward)(unsigned, intptr_t, const void *, unsigned) = real("glNamedBufferStorage");
    if (data) uploaded_bytes += size;
    forward(buffer, size, data, flags);
}

void *eglGetProcAddress(const char *name) {
    static const struct {
        const char *name;
        void *function;
    } replaced[] = {
        {"eglQueryDevicesEXT", query_devices},
        {"eglQueryDeviceStringEXT", query_device_string},
        {"eglQueryDeviceAttribEXT", query_device_attribute},
        {"eglGetPlatformDisplayEXT", get_display},
        {"glGetGraphicsResetStatus", reset_status},
        {"glGetError", get_error},
        {"glTextureStorage2D", texture_storage},
        {"glBindBufferRange", bind_range},
        {"glGetString", get_string},
        {"glNamedBufferStorage", buffer_storage},
    };
    for (size_t i = 0; i < sizeof replaced / sizeof *replaced; i++)
        if (!strcmp(name, replaced[i].name)) return replaced[i].function;
    return real(name);
}
