//! Holds the blur to its error targets against a true lens.

use anyhow::{Result, ensure};
use xtask::bench::error::{self, BEST_PEER, DAYLIGHT, DEFAULT_PEER, OPAQUE, RENDERERS, TRANSPARENT, UNTUNED};

use crate::suites::with_project;

pub fn beats_the_built_in_blur() -> Result<()> {
    let [forward_plus, compatibility] = RENDERERS;
    with_project(|project| {
        let scores = error::measure(project)?;
        scores.print();
        for (renderer, set @ (name, scenes), quality, peer, most) in [
            (forward_plus, OPAQUE, "low", DEFAULT_PEER, 1.0),
            (forward_plus, OPAQUE, "medium", BEST_PEER, 0.7),
            (forward_plus, OPAQUE, "high", BEST_PEER, 0.5),
            (forward_plus, TRANSPARENT, "medium", BEST_PEER, 0.5),
            (forward_plus, UNTUNED, "medium", BEST_PEER, 0.5),
            (compatibility, DAYLIGHT, "medium", BEST_PEER, 0.6),
            (compatibility, TRANSPARENT, "medium", BEST_PEER, 0.6),
            (compatibility, UNTUNED, "medium", BEST_PEER, 0.6),
        ] {
            let ratio = scores.mean_ratio(renderer, set, quality, peer);
            ensure!(
                ratio <= most,
                "{quality} on {renderer} has {ratio:.3} of {peer}'s error in the {name} scenes, over {most}"
            );
            for scene in scenes {
                let rmse = |blur| scores.get(renderer, scene, blur).rmse;
                ensure!(
                    rmse(quality) <= rmse(peer),
                    "{quality} on {renderer} is worse than {peer} on {scene}"
                );
            }
            let flicker = |blur| scores.get(renderer, "pan", blur).flicker;
            ensure!(
                flicker(quality) < flicker(DEFAULT_PEER),
                "{quality} on {renderer} flickers more than {DEFAULT_PEER}"
            );
        }
        Ok(())
    })
}
