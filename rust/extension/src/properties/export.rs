//! Showing our own types to Godot as plain ones.

/// Makes `$type` a property that Godot sees as `$via`, through its `shape`, `read` and `write`.
macro_rules! property {
    ([$($generics:tt)*] $type:ty, $via:ty $(, $extra:item)?) => {
        impl<$($generics)*> GodotConvert for $type {
            type Via = $via;

            fn godot_shape() -> GodotShape {
                Self::shape()
            }
        }

        impl<$($generics)*> Var for $type {
            type PubType = $via;

            fn var_get(field: &Self) -> $via {
                field.read()
            }

            fn var_set(field: &mut Self, value: $via) {
                field.write(value);
            }

            fn var_pub_get(field: &Self) -> $via {
                field.read()
            }

            fn var_pub_set(field: &mut Self, value: $via) {
                field.write(value);
            }
        }

        impl<$($generics)*> Export for $type { $($extra)? }
    };
}
pub(super) use property;
