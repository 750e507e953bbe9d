#version 460
// The fragment stage of commands that bring none.

#define UNSHADED
#include "queue/fragment.glsl"
