extends "foliage_suite.gd"
## Reflection probes, apart from the other suites because the engine leaks their textures.


## A mirror before the camera, with a new probe in it.
func _reflection():
	var mirror = wall(10, Props.make(StandardMaterial3D.new(), {metallic = 1, roughness = 0}))
	var probe = add(ReflectionProbe.new(), {size = Vector3.ONE * 40, position = camera.position})
	await frames(30)
	var picture = await shoot()
	mirror.free()
	probe.free()
	return picture


func test_a_probe_sees_no_blur(method):
	camera = add_tilt_shift(method, {current = true})
	add(
		MeshInstance3D.new(),
		{
			mesh = Props.box(Vector3(10, 30, 1), Props.unlit(Color.WHITE)),
			position = Vector3(5, 0, 3)
		}
	)
	var picture = await _reflection()
	camera.effect_enabled = false
	var plain = await _reflection()
	between("the reflection", plain.share_lit(), 0.2, 0.6)
	between("its difference", picture.difference(plain), 0, 1)


func test_trees_stay_in_a_reflection():
	plant([Vector3(0, 0, 8)], {fade_start_distance = 20})
	near("the tree itself", foliage.get_instance_opacity(0), 0, 0)
	near("the reflection", (await _reflection()).share_lit(Rect2i(156, 86, 8, 8)), 1, 0)
