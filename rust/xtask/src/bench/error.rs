//! How far each blur's picture is from a true lens's.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use image::{GenericImage, GenericImageView, RgbImage};
use nv_flip::{FlipImageRgb8, FlipPool};

use crate::engine::Screen;
use crate::files::{self, shell, target};
use crate::project::Project;

pub const LONG: Duration = Duration::from_secs(3600);
pub const BEST_PEER: &str = "circle_high";
pub const DEFAULT_PEER: &str = "hexagon_low";
const PEERS: [&str; 2] = [DEFAULT_PEER, BEST_PEER];
const OURS: [&str; 4] = ["low", "medium", "high", "quad"];
/// The peers are always drawn on the first.
pub const RENDERERS: [&str; 2] = ["forward_plus", "gl_compatibility"];

/// Scenes that have a mean of their own.
pub type Set = (&'static str, &'static [&'static str]);
pub const OPAQUE: Set = ("opaque", &["town", "posts", "portrait", "lights", "grass", "pan"]);
pub const DAYLIGHT: Set = ("daylight", &["town", "posts", "portrait", "grass", "pan"]);
pub const TRANSPARENT: Set = ("transparent", &["campfire", "window", "water", "sprites", "leaves"]);
pub const UNTUNED: Set = ("untuned", &["fountain", "spells"]);
const TILTED: Set = ("tilted", &["tilted"]);

/// Compatibility clips lights before anything can blur them.
fn sets(renderer: &str) -> &'static [Set] {
    if renderer == RENDERERS[0] {
        &[OPAQUE, TRANSPARENT, UNTUNED, TILTED]
    } else {
        &[DAYLIGHT, TRANSPARENT, UNTUNED]
    }
}

#[derive(Clone, Copy)]
pub struct Score {
    /// Of the 8-bit picture.
    pub rmse: f64,
    pub flip: f64,
    /// The RMS change of the error from one frame to the next, if the scene moves.
    pub flicker: Option<f64>,
}

/// By renderer, scene and blur. A peer's is at whichever strength gave it the least error.
pub struct Scores(BTreeMap<[&'static str; 3], Score>);

fn pictures(renderer: &str) -> PathBuf {
    target("bench/pictures").join(renderer)
}

/// The true pictures and the peers' take minutes, so they are kept until the scenes or the lens change.
fn kept_pictures(renderer: &str) -> Result<PathBuf> {
    let (folder, mut hasher) = (Project::source().join("bench/lens"), DefaultHasher::new());
    for file in files::below(&folder)? {
        std::fs::read(folder.join(file))?.hash(&mut hasher);
    }
    Ok(target(&format!("bench/true-lens-{:016x}", hasher.finish())).join(renderer))
}

pub fn measure(project: &Project) -> Result<Scores> {
    let (shell, mut scores) = (shell()?, BTreeMap::new());
    for renderer in RENDERERS {
        let scenes = || sets(renderer).iter().flat_map(|(_, scenes)| scenes.iter().copied());
        let mut command = project.command(Screen::Virtual);
        command
            .args(["--rendering-method", renderer, "res://bench/bench.tscn", "--", "error"])
            .arg(shell.create_dir(kept_pictures(renderer)?)?)
            .arg(shell.create_dir(pictures(renderer))?)
            .args(scenes());
        project.finish(command, Screen::Virtual, LONG)?.clean()?;
        for scene in scenes() {
            for blur in OURS.into_iter().chain(PEERS.into_iter().filter(|_| renderer == RENDERERS[0])) {
                scores.insert([renderer, scene, blur], score(renderer, scene, blur)?);
            }
        }
    }
    Ok(Scores(scores))
}

fn truth(renderer: &str, scene: &str) -> Result<Vec<RgbImage>> {
    frames(&kept_pictures(renderer)?.join(scene).join("truth/1"))
}

fn score(renderer: &str, scene: &str, blur: &str) -> Result<Score> {
    let truth = truth(renderer, scene)?;
    let drawn = closest_strength(renderer, scene, blur, &truth[0])?;
    let errors: Vec<Vec<f64>> =
        drawn.iter().zip(&truth).map(|(drawn, truth)| difference(drawn, truth)).collect();
    let changes =
        errors.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(before, after)| after - before));
    let flicker = (errors.len() > 1).then(|| rms(changes));
    Ok(Score { rmse: rms(errors.iter().flatten().copied()), flip: flip(&drawn[0], &truth[0]), flicker })
}

fn frames(folder: &Path) -> Result<Vec<RgbImage>> {
    files::below(folder)?.iter().map(|file| Ok(image::open(folder.join(file))?.into_rgb8())).collect()
}

/// The frames of `blur`, from whichever of its folders comes closest to `truth`.
fn closest_strength(renderer: &str, scene: &str, blur: &str, truth: &RgbImage) -> Result<Vec<RgbImage>> {
    let folder = if PEERS.contains(&blur) { kept_pictures(renderer)? } else { pictures(renderer) };
    let strengths = shell()?
        .read_dir(folder.join(scene).join(blur))?
        .iter()
        .map(|folder| frames(folder))
        .collect::<Result<Vec<_>>>()?;
    let scored = strengths.into_iter().map(|frames| (rms(difference(&frames[0], truth).into_iter()), frames));
    Ok(scored
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .with_context(|| format!("no picture of {scene} by {blur}"))?
        .1)
}

fn difference(drawn: &RgbImage, truth: &RgbImage) -> Vec<f64> {
    drawn.iter().zip(truth.iter()).map(|(drawn, truth)| f64::from(*drawn) - f64::from(*truth)).collect()
}

fn rms(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value * value, count + 1.0));
    (sum / count).sqrt()
}

fn flip(drawn: &RgbImage, truth: &RgbImage) -> f64 {
    let [truth, drawn] =
        [truth, drawn].map(|image| FlipImageRgb8::with_data(image.width(), image.height(), image));
    FlipPool::from_image(&nv_flip::flip(truth, drawn, nv_flip::DEFAULT_PIXELS_PER_DEGREE)).mean().into()
}

impl Scores {
    pub fn get(&self, renderer: &'static str, scene: &'static str, blur: &'static str) -> Score {
        self.0[&[if PEERS.contains(&blur) { RENDERERS[0] } else { renderer }, scene, blur]]
    }

    pub fn mean_ratio(
        &self,
        renderer: &'static str,
        (_, scenes): Set,
        blur: &'static str,
        peer: &'static str,
    ) -> f64 {
        let ratio = |scene| self.get(renderer, scene, blur).rmse / self.get(renderer, scene, peer).rmse;
        scenes.iter().copied().map(ratio).sum::<f64>() / scenes.len() as f64
    }

    pub fn print(&self) {
        let row = |title: &str, cell: &dyn Fn(&'static str) -> String| {
            let cells: Vec<String> =
                PEERS.into_iter().chain(OURS).map(|blur| format!("{:>13}", cell(blur))).collect();
            println!("| {title:<36} | {} |", cells.join(" | "));
        };
        for renderer in RENDERERS {
            row(&format!("RMSE (mean FLIP), {renderer}"), &str::to_owned);
            for &set @ (name, scenes) in sets(renderer) {
                for scene in scenes {
                    let score = |blur| self.get(renderer, scene, blur);
                    row(scene, &|blur| format!("{:.2} ({:.3})", score(blur).rmse, score(blur).flip));
                }
                for peer in PEERS {
                    row(&format!("{name}: ratio to {peer}"), &|blur| {
                        format!("{:.3}", self.mean_ratio(renderer, set, blur, peer))
                    });
                }
            }
            row("flicker in the pan", &|blur| {
                format!("{:.2}", self.get(renderer, "pan", blur).flicker.unwrap_or(f64::NAN))
            });
        }
    }
}

/// A row for each scene: the built-in's default and best, ours at medium and high, and the true lens.
pub fn save_crops() -> Result<()> {
    const CROP: (u32, u32) = (200, 150);
    let places = [
        ("town", 480, 230),
        ("posts", 380, 200),
        ("portrait", 330, 150),
        ("lights", 440, 100),
        ("pan", 640, 260),
        ("campfire", 380, 220),
        ("window", 220, 130),
    ];
    let mut sheet = RgbImage::from_pixel(
        5 * (CROP.0 + 4) - 4,
        places.len() as u32 * (CROP.1 + 4) - 4,
        image::Rgb([255; 3]),
    );
    for (row, (scene, x, y)) in (0..).zip(places) {
        let truth = truth(RENDERERS[0], scene)?.swap_remove(0);
        let blurs = [DEFAULT_PEER, BEST_PEER, "medium", "high"]
            .map(|blur| Ok(closest_strength(RENDERERS[0], scene, blur, &truth)?.swap_remove(0)));
        for (column, picture) in (0..).zip(blurs.into_iter().chain([anyhow::Ok(truth)])) {
            sheet.copy_from(
                &*picture?.view(x, y, CROP.0, CROP.1),
                column * (CROP.0 + 4),
                row * (CROP.1 + 4),
            )?;
        }
    }
    let path = target("bench/crops.png");
    sheet.save(&path)?;
    println!("Crops side by side are in {}\n", path.display());
    Ok(())
}
