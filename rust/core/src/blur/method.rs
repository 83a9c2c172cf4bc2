//! Which method draws the blur.

use crate::choice::choice;

choice!(BlurMethod { Auto = "Auto", Compositor = "Compositor", Quad = "Quad", Layers = "Layers", Canvas = "Canvas" });

/// The best first. The last runs everywhere.
const RANKING: [BlurMethod; 3] = [BlurMethod::Compositor, BlurMethod::Canvas, BlurMethod::Quad];

impl BlurMethod {
    /// This one if it can run, and otherwise the best that can.
    pub fn resolve(self, can_run: impl Fn(Self) -> bool) -> Self {
        let asked = (self != Self::Auto).then_some(self);
        asked.into_iter().chain(RANKING).find(|method| can_run(*method)).unwrap_or(Self::Quad)
    }

    pub fn draws_twins(self) -> bool {
        matches!(self, Self::Compositor | Self::Canvas)
    }

    pub fn follows_focus(self) -> bool {
        self != Self::Layers
    }
}

#[test]
fn a_method_that_cannot_run_gives_way_to_the_best_that_can() {
    use BlurMethod::*;
    let resolved = |lacking: &[_]| {
        [Auto, Compositor, Quad, Layers, Canvas].map(|asked| asked.resolve(|it| !lacking.contains(&it)))
    };
    assert_eq!(resolved(&[Canvas]), [Compositor, Compositor, Quad, Layers, Compositor]);
    assert_eq!(resolved(&[Compositor]), [Canvas, Canvas, Quad, Layers, Canvas]);
    assert_eq!(resolved(&[Compositor, Canvas]), [Quad, Quad, Quad, Layers, Quad]);
}
