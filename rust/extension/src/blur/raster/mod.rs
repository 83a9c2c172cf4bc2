//! What the methods and probes that draw with ordinary materials share.

pub mod frustum;
pub mod fullscreen;
pub mod mark;
pub mod side_view;
pub mod tonemap;
