//! Holds the blur to its error targets against a true lens.

use anyhow::{Result, ensure};
use xtask::bench::error::{self, BEST_PEER, DEFAULT_PEER, UNTILTED};

use crate::suites::with_project;

pub fn beats_the_built_in_blur() -> Result<()> {
    with_project(|project| {
        let scores = error::measure(project)?;
        for (quality, peer, most) in
            [("low", DEFAULT_PEER, 1.0), ("medium", BEST_PEER, 0.7), ("high", BEST_PEER, 0.5)]
        {
            let ratio = scores.mean_ratio(quality, peer);
            ensure!(ratio <= most, "{quality} has {ratio:.3} of the error of {peer}, over {most}");
            for scene in UNTILTED {
                ensure!(
                    scores.get(scene, quality).rmse <= scores.get(scene, peer).rmse,
                    "{quality} is worse than {peer} on {scene}"
                );
            }
            let flicker = |blur| scores.get("pan", blur).flicker;
            ensure!(flicker(quality) < flicker(DEFAULT_PEER), "{quality} flickers more than {DEFAULT_PEER}");
        }
        Ok(())
    })
}
