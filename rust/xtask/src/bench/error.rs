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
pub const UNTILTED: [&str; 6] = ["town", "posts", "portrait", "lights", "grass", "pan"];
pub const BEST_PEER: &str = "circle_high";
pub const DEFAULT_PEER: &str = "hexagon_low";
const BLURS: [&str; 6] = [DEFAULT_PEER, BEST_PEER, "low", "medium", "high", "quad"];

#[derive(Clone, Copy)]
pub struct Score {
    /// Of the 8-bit picture.
    pub rmse: f64,
    pub flip: f64,
    /// The RMS change of the error from one frame to the next, if the scene moves.
    pub flicker: Option<f64>,
}

/// By scene and blur. A peer's is at whichever strength gave it the least error.
pub struct Scores(BTreeMap<(&'static str, &'static str), Score>);

fn pictures() -> PathBuf {
    target("bench/pictures")
}

/// The true pictures take minutes, so they are kept until the scenes or the lens change.
fn true_pictures() -> Result<PathBuf> {
    let (folder, mut hasher) = (Project::source().join("bench/lens"), DefaultHasher::new());
    for file in files::below(&folder)? {
        std::fs::read(folder.join(file))?.hash(&mut hasher);
    }
    Ok(target(&format!("bench/true-lens-{:016x}", hasher.finish())))
}

pub fn measure(project: &Project) -> Result<Scores> {
    let shell = shell()?;
    let mut command = project.command(Screen::Virtual);
    command
        .args(["res://bench/bench.tscn", "--", "error"])
        .arg(shell.create_dir(true_pictures()?)?)
        .arg(shell.create_dir(pictures())?);
    project.finish(command, Screen::Virtual, LONG)?.clean()?;

    let mut scores = BTreeMap::new();
    for scene in UNTILTED.into_iter().chain(["tilted"]) {
        let truth = frames(&true_pictures()?.join(scene))?;
        for blur in BLURS {
            let drawn = closest_strength(scene, blur, &truth[0])?;
            let errors: Vec<Vec<f64>> =
                drawn.iter().zip(&truth).map(|(drawn, truth)| difference(drawn, truth)).collect();
            let changes = errors
                .windows(2)
                .flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(before, after)| after - before));
            let flicker = (errors.len() > 1).then(|| rms(changes));
            scores.insert(
                (scene, blur),
                Score {
                    rmse: rms(errors.iter().flatten().copied()),
                    flip: flip(&drawn[0], &truth[0]),
                    flicker,
                },
            );
        }
    }
    Ok(Scores(scores))
}

fn frames(folder: &Path) -> Result<Vec<RgbImage>> {
    files::below(folder)?.iter().map(|file| Ok(image::open(folder.join(file))?.into_rgb8())).collect()
}

/// The frames of `blur`, from whichever of its folders comes closest to `truth`.
fn closest_strength(scene: &str, blur: &str, truth: &RgbImage) -> Result<Vec<RgbImage>> {
    let strengths = shell()?
        .read_dir(pictures().join(scene).join(blur))?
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
    pub fn get(&self, scene: &'static str, blur: &'static str) -> Score {
        self.0[&(scene, blur)]
    }

    /// Over the untilted scenes.
    pub fn mean_ratio(&self, blur: &'static str, peer: &'static str) -> f64 {
        UNTILTED.iter().map(|scene| self.get(scene, blur).rmse / self.get(scene, peer).rmse).sum::<f64>()
            / UNTILTED.len() as f64
    }

    pub fn print(&self) {
        let row = |title: &str, cell: &dyn Fn(&'static str) -> String| {
            println!("| {title:<26} | {} |", BLURS.map(|blur| format!("{:>12}", cell(blur))).join(" | "));
        };
        row("RMSE (mean FLIP)", &str::to_owned);
        for scene in UNTILTED.into_iter().chain(["tilted"]) {
            row(scene, &|blur| {
                format!("{:.2} ({:.3})", self.get(scene, blur).rmse, self.get(scene, blur).flip)
            });
        }
        for peer in [DEFAULT_PEER, BEST_PEER] {
            row(&format!("mean ratio to {peer}"), &|blur| format!("{:.3}", self.mean_ratio(blur, peer)));
        }
        row("flicker in the pan", &|blur| {
            format!("{:.2}", self.get("pan", blur).flicker.unwrap_or(f64::NAN))
        });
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
    ];
    let mut sheet = RgbImage::from_pixel(
        5 * (CROP.0 + 4) - 4,
        places.len() as u32 * (CROP.1 + 4) - 4,
        image::Rgb([255; 3]),
    );
    for (row, (scene, x, y)) in (0..).zip(places) {
        let truth = frames(&true_pictures()?.join(scene))?.swap_remove(0);
        let blurs = [DEFAULT_PEER, BEST_PEER, "medium", "high"]
            .map(|blur| Ok(closest_strength(scene, blur, &truth)?.swap_remove(0)));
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
