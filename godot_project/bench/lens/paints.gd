extends RefCounted
## The textures of the scenes with transparent things.


## [param paint] gives the colour at a place from -1 to 1.
static func _painted(size: Vector2i, paint: Callable) -> Texture2D:
	var image: Image = Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	for y: int in size.y:
		for x: int in size.x:
			var color: Color = paint.call(
				(Vector2(x, y) + Vector2.ONE / 2) / Vector2(size) * 2 - Vector2.ONE
			)
			image.set_pixel(x, y, color)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


static func spot() -> Texture2D:
	return _painted(
		Vector2i(16, 16),
		func(at: Vector2) -> Color: return Color(1, 1, 1, smoothstep(1, 0.5, at.length()))
	)


## Smoke, or with more [param contrast], flame.
static func puff(contrast: float) -> Texture2D:
	var noise: FastNoiseLite = FastNoiseLite.new()
	noise.frequency = 2.0
	var paint: Callable = func(at: Vector2) -> Color:
		var density: float = clampf(0.5 + contrast * noise.get_noise_2dv(at), 0, 1)
		return Color(1, 1, 1, density * smoothstep(1, 0.3, at.length()))
	return _painted(Vector2i(96, 96), paint)


## Faint glass with glints, and a sign painted on it.
static func pane() -> Texture2D:
	var paint: Callable = func(at: Vector2) -> Color:
		var is_ring: bool = (
			absf((at * Vector2(1.7, 1) - Vector2(-0.7, -0.3)).length() - 0.35) < 0.025
		)
		var is_lettering: bool = (
			absf(at.y - 0.6) < 0.07 and absf(at.x) < 0.6 and sin(at.x * 90) > sin(at.x * 23)
		)
		var glint: float = 0.22 if fposmod(at.x * 2 + at.y, 1.3) < 0.16 else 0.0
		return Color.GOLD if is_ring or is_lettering else Color(0.75, 0.9, 1, 0.12 + glint)
	return _painted(Vector2i(384, 256), paint)


static func ripples() -> Texture2D:
	var noise: FastNoiseLite = FastNoiseLite.new()
	noise.frequency = 0.04
	var heights: Image = noise.get_seamless_image(128, 128)
	var paint: Callable = func(at: Vector2) -> Color:
		var crest: float = smoothstep(0.6, 0.75, heights.get_pixelv((at + Vector2.ONE) * 64).r)
		return Color(0.1, 0.4, 0.6, 0.55).lerp(Color(0.9, 0.97, 1, 0.85), crest)
	return _painted(Vector2i(128, 128), paint)


static func person(coat: Color, hat: Color) -> Texture2D:
	var paint: Callable = func(at: Vector2) -> Color:
		var aside: float = absf(at.x)
		if at.y < -0.35:
			var is_eye: bool = absf(at.y + 0.55) < 0.05 and absf(aside - 0.2) < 0.08
			var face: Color = Color.BLACK if is_eye else Color.BISQUE
			return Color(
				hat if at.y < -0.7 else face,
				float(aside < (0.75 if absf(at.y + 0.75) < 0.06 else 0.45))
			)
		if at.y < 0.45:
			return Color(
				coat.darkened(0.4 * float(sin(at.y * 25) > 0.3)),
				float(aside < (0.9 if at.y < 0.1 else 0.55))
			)
		return Color(Color.DARK_SLATE_BLUE, float(absf(aside - 0.3) < 0.18))
	return _painted(Vector2i(16, 28), paint)


## Leaves with soft edges, whose alpha seldom reaches 1.
static func twig() -> Texture2D:
	var noise: FastNoiseLite = FastNoiseLite.new()
	noise.noise_type = FastNoiseLite.TYPE_CELLULAR
	noise.fractal_type = FastNoiseLite.FRACTAL_NONE
	noise.frequency = 4.0
	var paint: Callable = func(at: Vector2) -> Color:
		var from_middle: float = noise.get_noise_2dv(at * Vector2(1, 0.6)) + 1
		var alpha: float = smoothstep(0.42, 0.2, from_middle) * smoothstep(1, 0.8, at.length())
		return Color(Color(0.45, 0.7, 0.2).darkened(from_middle * 1.6), alpha)
	return _painted(Vector2i(128, 128), paint)
