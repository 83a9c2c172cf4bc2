extends PanelContainer
## A column of labelled controls.

var _rows: GridContainer = GridContainer.new()


func _init() -> void:
	var style: StyleBoxFlat = StyleBoxFlat.new()
	style.bg_color = Color(0.08, 0.09, 0.12, 0.82)
	style.set_content_margin_all(10)
	style.set_corner_radius_all(6)
	add_theme_stylebox_override("panel", style)
	position = Vector2(12, 12)
	_rows.columns = 2
	add_child(_rows)


func add_choice(
	title: String, options: PackedStringArray, chosen: int, on_change: Callable
) -> void:
	var button: OptionButton = OptionButton.new()
	for option: String in options:
		button.add_item(option)
	button.selected = chosen
	button.item_selected.connect(on_change)
	add_row(title, button)


## A slider or a choice for a property, as the inspector would show it. [param most] ends a slider.
func add_property(object: Object, property: String, most: float = 0.0, least: float = 0.0) -> void:
	var write: Callable = func(value: Variant) -> void: object.set(property, value)
	for about: Dictionary in object.get_property_list():
		if about.name == property and about.hint == PROPERTY_HINT_ENUM:
			var labels: PackedStringArray = []
			for entry: String in str(about.hint_string).split(","):
				labels.append(entry.get_slice(":", 0))
			add_choice(property.capitalize(), labels, object.get(property), write)
			return
	var slider: HSlider = HSlider.new()
	slider.min_value = least
	slider.max_value = most
	slider.step = 1.0 if object.get(property) is int else 0.0
	slider.value = object.get(property)
	slider.value_changed.connect(write)
	add_row(property.capitalize(), slider)


func add_row(title: String, control: Control) -> void:
	var label: Label = Label.new()
	label.text = title
	# The arrow keys are for walking.
	control.focus_mode = Control.FOCUS_NONE
	control.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	_rows.add_child(label)
	_rows.add_child(control)
