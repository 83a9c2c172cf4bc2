//! Between Godot's vectors and glam's.

use diorama_core::foliage::index::Extent;
use glam::{Affine3A, Mat4, Vec3, Vec4};
use godot::prelude::*;

pub fn vec3(vector: Vector3) -> Vec3 {
    vector.to_array().into()
}

pub fn vector3(vector: Vec3) -> Vector3 {
    Vector3::from_array(vector.into())
}

pub fn vector4(vector: Vec4) -> Vector4 {
    Vector4::from_array(vector.into())
}

pub fn vector4_array(vectors: &[Vec4]) -> Variant {
    vectors.iter().copied().map(vector4).collect::<PackedVector4Array>().to_variant()
}

pub fn affine(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.to_cols().map(|axis| vec3(axis).into());
    Affine3A::from_cols(x, y, z, vec3(transform.origin).into())
}

pub fn mat4(projection: Projection) -> Mat4 {
    Mat4::from_cols_array_2d(&projection.cols.map(|column| column.to_array()))
}

pub fn extent(aabb: Aabb) -> Extent {
    Extent { low: vec3(aabb.position), high: vec3(aabb.end()) }
}
