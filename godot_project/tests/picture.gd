@tool
extends RefCounted
## Measurements of one frame.

var image


func _init(of):
	image = of


## In linear light.
func light(x, y):
	var color = image.get_pixel(x, y)
	var is_linear = (
		image.get_format() in [Image.FORMAT_RGBH, Image.FORMAT_RGBAH, Image.FORMAT_RGBAF]
	)
	return color if is_linear else color.srgb_to_linear()


## The radius of the disc that blurred a vertical edge between two flat greys, just left of
## [param pixel]. The light that crosses such an edge is 2 r / (3 pi) each way.
func radius_at(pixel, reach = 24):
	var left = light(pixel.x - reach, pixel.y).g
	var right = light(pixel.x + reach - 1, pixel.y).g
	var crossed = 0.0
	for step in reach:
		crossed += light(pixel.x - 1 - step, pixel.y).g - left
		crossed += right - light(pixel.x + step, pixel.y).g
	return crossed / (right - left) * 3 * PI / 4


## The mean in linear light.
func mean(area = Rect2i(Vector2i.ZERO, image.get_size())):
	var sum = Color(0, 0, 0, 0)
	for y in range(area.position.y, area.end.y):
		for x in range(area.position.x, area.end.x):
			sum += light(x, y)
	return sum / area.get_area()


## The greatest difference in any colour channel, in 8-bit steps.
func difference(other, area = Rect2i(Vector2i.ZERO, image.get_size())):
	return image.get_region(area).compute_image_metrics(other.image.get_region(area), false).max


## The share of pixels that are more than half green.
func share_lit(area = Rect2i(Vector2i.ZERO, image.get_size())):
	var lit = 0.0
	for y in range(area.position.y, area.end.y):
		for x in range(area.position.x, area.end.x):
			lit += 1 if image.get_pixel(x, y).g > 0.5 else 0
	return lit / area.get_area()
