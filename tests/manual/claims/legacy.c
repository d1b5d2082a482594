/* An old OpenCL program, which makes the mistakes that its arguments name, as NAME or NAME=COUNT.
 * With no argument it is correct. legacy.py is the same program in Python. */
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
cl_mem workspace; /* if it were static, the optimiser would drop it, since nothing reads it */
static int size = 64;
static int each = 1;

static void upload(int count) {
    for (int i = 0; i < count; i++)
        clCreateBuffer(context, CL_MEM_READ_ONLY, size, NULL, NULL);
}

static void download(int count) {
    for (int i = 0; i < count; i++)
        clCreateBuffer(context, CL_MEM_WRITE_ONLY, size, NULL, NULL);
}

static cl_mem make_buffer(void) {
    return clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
}

static void crop(void) {
    make_buffer();
}

static void rotate(void) {
    make_buffer();
}

static void keep(void) {
    workspace = clCreateBuffer(context, 0, size, NULL, NULL);
}

static void twice(void) {
    cl_mem buffer = make_buffer();
    clReleaseMemObject(buffer);
    clReleaseMemObject(buffer);
}

static void late(void) {
    cl_mem buffer = make_buffer();
    clReleaseMemObject(buffer);
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof(size_t), &(size_t){0}, NULL);
}

/* pocl survives this misuse, unlike the two above. */
static void foreign(void) {
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_mem buffer = clCreateBuffer(other, CL_MEM_READ_WRITE, size, NULL, NULL);
    clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, 0, NULL, NULL);
    clReleaseMemObject(buffer);
    clReleaseContext(other);
}

static void map(void) {
    cl_mem buffer = make_buffer();
    clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, size, 0, NULL, NULL, NULL);
    clReleaseMemObject(buffer);
}

static void inner(void) {
    char *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0);
    clSVMFree(context, memory + 8);
}

static void busy(void) {
    char *memory = clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0);
    cl_event start = clCreateUserEvent(context, NULL);
    clEnqueueSVMMemFill(queue, memory, "", 1, size, 1, &start, NULL);
    clSVMFree(context, memory);
}

static void forked(void) {
    if (fork() == 0) {
        clFinish(queue);
        _exit(0);
    }
    wait(NULL);
}

static void pile(int count) {
    cl_mem *buffers = calloc(count, sizeof(cl_mem));
    for (int i = 0; i < count; i++) {
        buffers[i] = make_buffer();
        clFinish(queue);
    }
    for (int i = 0; i < count; i++)
        clReleaseMemObject(buffers[i]);
    free(buffers);
}

static void *work(void *unused) {
    upload(each);
    return unused;
}

static void workers(int count) {
    for (int i = 0; i < count; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, NULL);
        pthread_join(thread, NULL);
    }
}

static void die(int number) {
    raise(number);
}

static const struct action {
    const char *name;
    void (*once)(void);
    void (*counted)(int count);
    int *setting;
} actions[] = {
    {"size", .setting = &size},    {"each", .setting = &each},
    {"upload", .counted = upload}, {"download", .counted = download},
    {"pile", .counted = pile},     {"workers", .counted = workers},
    {"signal", .counted = die},    {"_exit", .counted = _exit},
    {"exit", .counted = exit},     {"crop", .once = crop},
    {"rotate", .once = rotate},    {"keep", .once = keep},
    {"twice", .once = twice},      {"late", .once = late},
    {"foreign", .once = foreign},  {"map", .once = map},
    {"inner", .once = inner},      {"busy", .once = busy},
    {"forked", .once = forked},
};

static void act(const char *name, int count) {
    const struct action *action = actions;
    while (strcmp(action->name, name) != 0)
        action++;
    if (action->once)
        action->once();
    else if (action->counted)
        action->counted(count);
    else
        *action->setting = count;
}

int main(int argc, char **argv) {
    cl_platform_id platform;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    for (int i = 1; i < argc; i++) {
        const char *name = strsep(&argv[i], "=");
        act(name, argv[i] ? (int)strtol(argv[i], NULL, 10) : 1);
    }
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
