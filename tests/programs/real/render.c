/* Draws with Mesa's llvmpipe, which compiles each shader with LLVM, and prints checksums.
 * With the argument "abandon" it does not destroy its last OpenGL context. */
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 64, CONTEXTS = 2, FRAMES = 3 };

static const char vertex_source[] = "varying vec2 at;"
                                    "void main() { at = gl_Vertex.xy; gl_Position = gl_Vertex; }";
static const char fragment_format[] =
    "varying vec2 at;"
    "void main() { gl_FragColor = vec4(abs(sin(at * %d.0)), length(at), 1.0); }";

static void require(int holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "cannot %s\n", what);
    exit(1);
}

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void draw(int waves) {
    char fragment_source[sizeof fragment_format + 16];
    snprintf(fragment_source, sizeof fragment_source, fragment_format, waves);
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex_source);
    attach(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    require(linked, "link the shaders");

    glUseProgram(program);
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(-0.9F, -0.9F, 0.9F, 0.9F);
    glFinish();
    glUseProgram(0);
    glDeleteProgram(program);
}

/* FNV-1a. */
static uint32_t checksum(const uint8_t *bytes, size_t size) {
    uint32_t sum = 2166136261U;
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ bytes[i]) * 16777619U;
    return sum;
}

int main(int argc, char **argv) {
    static uint8_t pixels[SIDE * SIDE * 4];
    int abandon = argc > 1 && strcmp(argv[1], "abandon") == 0;
    uint32_t previous = 0;
    for (int i = 0; i < CONTEXTS; i++) {
        OSMesaContext context = OSMesaCreateContext(OSMESA_RGBA, NULL); /* @context */
        require(context && OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, SIDE, SIDE),
                "make a context");
        puts((const char *)glGetString(GL_RENDERER));
        for (int frame = 0; frame < FRAMES; frame++) {
            draw(2 + i * FRAMES + frame);
            uint32_t sum = checksum(pixels, sizeof pixels);
            require(sum != previous, "draw a new picture");
            printf("%08x\n", sum);
            previous = sum;
        }
        if (!abandon || i < CONTEXTS - 1)
            OSMesaDestroyContext(context);
    }
    return 0;
}
