//! How the blur looks, apart from where it is focused and how it is drawn.

use super::bokeh::Bokeh;
use super::field::BlurSettings;
use super::plane::PlaneSettings;

#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub plane: PlaneSettings,
    pub blur: BlurSettings,
    pub bokeh: Bokeh,
}
