/* Renders with Mesa's llvmpipe. Each scene has a shader of its own, which LLVM compiles.
 *
 *   render SCENES */
#define GL_GLEXT_PROTOTYPES
#include "tests/bench/programs/measure.h"

#include <GL/osmesa.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 256, FRAMES_PER_SCENE = 10 };

static uint32_t pixels[SIDE * SIDE];

static void draw_scene(size_t scene) {
    char source[256];
    snprintf(source, sizeof source,
             "void main() { gl_FragColor = vec4(abs(sin(gl_FragCoord.xy / %zu.5)), gl_Color.ba); }",
             scene);
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, &(const char *){source}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    glLinkProgram(program);
    glUseProgram(program);
    for (int frame = 0; frame < FRAMES_PER_SCENE; frame++) {
        uint32_t before = pixels[0];
        glColor3f(0, 0, (float)frame / FRAMES_PER_SCENE);
        glRectf(-1, -1, 1, 1);
        glFinish();
        REQUIRE(glGetError() == GL_NO_ERROR && pixels[0] != before, "draw a new picture");
    }
    glUseProgram(0);
    glDeleteProgram(program);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2, "run without SCENES");
    OSMesaContext context = OSMesaCreateContext(OSMESA_RGBA, NULL);
    REQUIRE(context && OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, SIDE, SIDE),
            "make a context");
    REQUIRE(strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"), "find llvmpipe");
    for (size_t scene = 0, scenes = count_from(argv[1]); scene < scenes; scene++)
        draw_scene(scene);
    OSMesaDestroyContext(context);
    return EXIT_SUCCESS;
}
