@abstract
extends Node3D
## One of the demo's places, with its camera, sky and sun.

const Kit := preload("../art/kit.gd")

var camera: TiltShiftCamera = TiltShiftCamera.new()
var environment: Environment = Environment.new()
var sun: DirectionalLight3D = DirectionalLight3D.new()
## The trees that the panel's fade controls act on, if there are any.
var trees: FadingFoliage
var seconds: float = 0.0

## Puts everything where it is after [member seconds].
@abstract func pose(delta: float) -> void


func _init() -> void:
	var sky: ProceduralSkyMaterial = ProceduralSkyMaterial.new()
	sky.sky_top_color = Color("4a90d9")
	sky.sky_horizon_color = Color("cfe6f5")
	sky.ground_horizon_color = sky.sky_horizon_color
	environment.sky = Sky.new()
	environment.sky.sky_material = sky
	environment.background_mode = Environment.BG_SKY
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color("b9cdee")
	environment.ambient_light_energy = 0.55
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	environment.tonemap_mode = Environment.TONE_MAPPER_REINHARDT
	environment.tonemap_white = 1.4
	camera.environment = environment
	add_child(camera)
	sun.light_color = Color("fff0d8")
	# Compatibility adds a shadowed light after encoding, which makes it much brighter.
	sun.light_energy = 0.4 if RenderingServer.get_rendering_device() == null else 1.15
	sun.rotation_degrees = Vector3(-42, -35, 0)
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = 220.0
	add_child(sun)


func _ready() -> void:
	pose(0.0)


func _process(delta: float) -> void:
	seconds += delta
	pose(delta)
