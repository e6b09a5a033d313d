#include "gpu/egl.h"

#include "base/error.h"
#include "gpu/audit.h"

#include <dlfcn.h>
#include <glad/egl.h>
#include <glad/gl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define INSTALL_ADVICE                                                                                        \
    "On Debian or Ubuntu: sudo apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri. For an NVIDIA GPU in a " \
    "container, NVIDIA_DRIVER_CAPABILITIES must include graphics"

// glad's own EGL loader opens the default display to learn the version, which depends on DISPLAY. So only its
// declarations are used.
#define EGL_FUNCTIONS(X)                                    \
    X(PFNEGLGETERRORPROC, GetError)                         \
    X(PFNEGLQUERYSTRINGPROC, QueryString)                   \
    X(PFNEGLINITIALIZEPROC, Initialize)                     \
    X(PFNEGLBINDAPIPROC, BindAPI)                           \
    X(PFNEGLCHOOSECONFIGPROC, ChooseConfig)                 \
    X(PFNEGLCREATECONTEXTPROC, CreateContext)               \
    X(PFNEGLDESTROYCONTEXTPROC, DestroyContext)             \
    X(PFNEGLMAKECURRENTPROC, MakeCurrent)                   \
    X(PFNEGLRELEASETHREADPROC, ReleaseThread)               \
    X(PFNEGLQUERYDEVICESEXTPROC, QueryDevicesEXT)           \
    X(PFNEGLQUERYDEVICESTRINGEXTPROC, QueryDeviceStringEXT) \
    X(PFNEGLQUERYDEVICEATTRIBEXTPROC, QueryDeviceAttribEXT) \
    X(PFNEGLGETPLATFORMDISPLAYEXTPROC, GetPlatformDisplayEXT)

#define DECLARE(type, name) type name;
static struct {
    PFNEGLGETPROCADDRESSPROC GetProcAddress;
    EGL_FUNCTIONS(DECLARE)
    EGLDeviceEXT devices[GB_MAX_DEVICES];
    const char *device_extensions[GB_MAX_DEVICES];
    EGLint device_count;
    char problem[256];
    bool gl_is_loaded;
} egl;

static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;

// libglvnd keeps state for each thread that calls EGL, and frees it both when the thread ends and at exit. A host's
// thread that ends during exit, as Python's daemon threads do, would race with that. So EGL is only called on our own
// threads.
static void run_aside(void *(*function)(void *), void *argument) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, function, argument) == 0)
        pthread_join(thread, NULL);
    else
        function(argument);
}

static void *list_devices(void *unused) {
    void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    egl.GetProcAddress = library ? (PFNEGLGETPROCADDRESSPROC)dlsym(library, "eglGetProcAddress") : NULL;
    if (!egl.GetProcAddress) {
        snprintf(egl.problem, sizeof egl.problem, "could not load libEGL.so.1 (%s)", dlerror());
        return unused;
    }
    bool complete = true;
#define LOAD(type, name) complete &= (egl.name = (type)egl.GetProcAddress("egl" #name)) != NULL;
    EGL_FUNCTIONS(LOAD)
    if (!complete || !egl.QueryDevicesEXT(GB_MAX_DEVICES, egl.devices, &egl.device_count) || egl.device_count <= 0)
        snprintf(egl.problem, sizeof egl.problem, "libEGL lists no device, so no vendor driver is installed");
    for (int i = 0; !egl.problem[0] && i < egl.device_count; i++)
        egl.device_extensions[i] = egl.QueryDeviceStringEXT(egl.devices[i], EGL_EXTENSIONS);
    return unused;
}

static void load_egl(void) {
    run_aside(list_devices, NULL);
}

int gb_device_count(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_egl);
    if (!egl.problem[0]) return egl.device_count;
    gb_fail(GB_ERROR_DEVICE, "%s. " INSTALL_ADVICE, egl.problem);
    return -1;
}

static bool lists(const char *extensions, const char *name) {
    size_t length = strlen(name);
    for (const char *at = extensions; at && (at = strstr(at, name)); at += length)
        if (at[length] == ' ' || at[length] == '\0') return true;
    return false;
}

static void *ask_for_cuda_index(void *argument) {
    gb_device *device = argument;
    EGLAttrib ordinal;
    if (egl.QueryDeviceAttribEXT(egl.devices[device->index], EGL_CUDA_DEVICE_NV, &ordinal))
        device->cuda_index = (int)ordinal;
    return NULL;
}

bool gb_device_peek(int index, bool ask_cuda, gb_device *device) {
    *device = (gb_device){.index = index, .cuda_index = -1};
    if (index >= gb_device_count() || index < 0) return gb_fail(GB_ERROR_DEVICE, "there is no device %d", index);
    const char *extensions = egl.device_extensions[index];
    device->is_software = lists(extensions, "EGL_MESA_device_software");
    snprintf(device->name, sizeof device->name, "EGL device %d", index);
    if (ask_cuda && lists(extensions, "EGL_NV_device_cuda")) run_aside(ask_for_cuda_index, device);
    return true;
}

static bool refuse(gb_device *device, const char *what) {
    snprintf(device->problem, sizeof device->problem, "%s (EGL error 0x%X)", what, (unsigned)egl.GetError());
    return gb_fail(GB_ERROR_DEVICE, "%s: %s. " INSTALL_ADVICE, device->name, device->problem);
}

static EGLContext create_context(EGLDisplay display) {
    EGLConfig config = EGL_NO_CONFIG_KHR;
    EGLint config_count;
    const EGLint wishes[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    if (!lists(egl.QueryString(display, EGL_EXTENSIONS), "EGL_KHR_no_config_context"))
        egl.ChooseConfig(display, wishes, &config, 1, &config_count);
    // Robust access keeps a user's shader inside its buffers. What needs EGL 1.5 comes last, so that it can be cut off.
    enum { ROBUSTNESS = 6 };
    EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                           4,
                           EGL_CONTEXT_MINOR_VERSION,
                           5,
                           EGL_CONTEXT_OPENGL_PROFILE_MASK,
                           EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                           EGL_CONTEXT_OPENGL_ROBUST_ACCESS,
                           EGL_TRUE,
                           EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                           EGL_LOSE_CONTEXT_ON_RESET,
                           EGL_CONTEXT_OPENGL_DEBUG, // other contexts need not say anything
                           gb_audit_is_on(),
                           EGL_NONE};
    EGLContext context = egl.CreateContext(display, config, EGL_NO_CONTEXT, attributes);
    attributes[ROBUSTNESS] = EGL_NONE;
    return context ? context : egl.CreateContext(display, config, EGL_NO_CONTEXT, attributes);
}

// libglvnd's entry points dispatch by the current context, so one set serves every vendor.
static bool load_gl(void) {
    pthread_mutex_lock(&loading);
    if (!egl.gl_is_loaded) {
        egl.gl_is_loaded = gladLoadGL((GLADloadfunc)egl.GetProcAddress) && GLAD_GL_VERSION_4_5;
        if (egl.gl_is_loaded && gb_audit_is_on()) gb_audit_wrap_calls();
    }
    bool loaded = egl.gl_is_loaded;
    pthread_mutex_unlock(&loading);
    return loaded;
}

bool gb_context_open(gb_context *context, int index, gb_device *device) {
    if (!gb_device_peek(index, false, device)) return false;
    context->display = egl.GetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, egl.devices[index], NULL);
    if (!context->display || !egl.Initialize(context->display, NULL, NULL))
        return refuse(device, "its driver did not start");
    context->context = egl.BindAPI(EGL_OPENGL_API) ? create_context(context->display) : NULL;
    if (!context->context)
        return refuse(device, "its driver has no OpenGL 4.5; with Mesa, use llvmpipe and unset GALLIUM_DRIVER");
    if (!egl.MakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->context) || !load_gl())
        return refuse(device, "its OpenGL context cannot be used without a window");
    snprintf(device->name, sizeof device->name, "%s", (const char *)glGetString(GL_RENDERER));
    snprintf(device->version, sizeof device->version, "%s", (const char *)glGetString(GL_VERSION));
    device->is_software |= strstr(device->name, "llvmpipe") != NULL;
    return true;
}

// The display is never terminated: it is shared with every other user of the device in this process, uncounted.
void gb_context_close(gb_context *context) {
    if (context->context) {
        egl.MakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        egl.DestroyContext(context->display, context->context);
    }
    if (context->display) egl.ReleaseThread();
    *context = (gb_context){0};
}
