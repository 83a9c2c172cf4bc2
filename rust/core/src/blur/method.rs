//! Which method draws the blur.

use crate::choice::choice;

choice!(BlurMethod { Auto = "Auto", Compositor = "Compositor", Quad = "Quad", Layers = "Layers" });

/// The best first. The last runs everywhere.
const RANKING: [BlurMethod; 2] = [BlurMethod::Compositor, BlurMethod::Quad];

impl BlurMethod {
    /// This one if it can run, and otherwise the best that can.
    pub fn resolve(self, can_run: impl Fn(Self) -> bool) -> Self {
        let asked = (self != Self::Auto).then_some(self);
        asked.into_iter().chain(RANKING).find(|method| can_run(*method)).unwrap_or(Self::Quad)
    }

    pub fn draws_twins(self) -> bool {
        self == Self::Compositor
    }

    pub fn follows_focus(self) -> bool {
        self != Self::Layers
    }
}

#[test]
fn a_method_that_cannot_run_gives_way_to_the_best_that_can() {
    use BlurMethod::*;
    let resolved = |has_compute| {
        [Auto, Compositor, Quad, Layers].map(|asked| asked.resolve(|it| has_compute || it != Compositor))
    };
    assert_eq!(resolved(true), [Compositor, Compositor, Quad, Layers]);
    assert_eq!(resolved(false), [Quad, Quad, Quad, Layers]);
}
