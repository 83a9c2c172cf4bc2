// Reading a picture's colours as linear light, and writing light back so that it shows unchanged.

#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#include "common/untonemap.gdshaderinc"
#define AS_LIGHT(color) decode_picture(color)
// ALBEDO would be decoded by a curve that crushes darks. Solid fog is taken as it is.
#define WRITE_LIGHT(light) FOG = vec4(untonemap(light), 1.0);
#else
#define AS_LIGHT(color) (color)
#define WRITE_LIGHT(light) ALBEDO = (light);
render_mode fog_disabled;
#endif
