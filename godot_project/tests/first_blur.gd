extends "suite.gd"
## The three passes of the default blur, and no others.


func test_it_blurs():
	camera = add_tilt_shift(TiltShiftCamera.BLUR_METHOD_AUTO)
	wall(30, Props.stripes())
	near("the radius", (await shoot()).radius_at(Vector2i(160, 90)), 9, 1)
