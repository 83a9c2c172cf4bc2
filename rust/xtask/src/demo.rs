//! `cargo xtask demo`, and the pictures of the README and the manual.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, GenericImage, GenericImageView};

use crate::addon;
use crate::engine::{self, Godot, Screen};
use crate::export::Foreign;
use crate::files::{self, root, shell, target};
use crate::platform::{Flavour, Platform};
use crate::project::Project;
use crate::web_server::WebServer;

const FRAME_MS: u32 = 80;

fn project() -> Result<Project> {
    println!("Building the add-on, and fetching Godot if there is none. The first time takes a few minutes.");
    let godot = std::thread::spawn(Godot::find);
    let library = addon::build_for_host(&[Flavour::Editor], "demo");
    let godot = godot.join().map_err(|_| anyhow!("the search for Godot panicked"))??;
    addon::complete(&Project::source(), &[library?])?;
    Project::imported(godot, Project::source())
}

pub fn open(editor: bool) -> Result<()> {
    let project = project()?;
    if engine::has_display() {
        let status = project.command(Screen::Real).args(editor.then_some("--editor")).status()?;
        ensure!(status.success(), "Godot ended with {status}");
    } else {
        ensure!(!editor, "The editor needs a display, and DISPLAY is not set.");
        println!("There is no display, so the demo is being drawn in software.");
        println!(
            "Its pictures are in {}",
            capture(&project, "stills", "1280x720", &target("demo"))?.display()
        );
    }
    Ok(())
}

/// Exports for the web, without threads, and serves that until the task is stopped.
pub fn serve(templates: Option<&Path>, port: u16) -> Result<()> {
    let web = Foreign::Web { threads: false };
    let template = web.template(templates)?;
    let libraries = [
        addon::build_for_host(&[Flavour::Debug], "debug")?,
        addon::build_to_ship(Platform::named("web.nothreads")?)?,
    ];
    let site = target("demo-web");
    Project::staged(Godot::own()?, "web", &libraries)?.export_for(web, template, "", &site)?;
    let server = WebServer::start(&site, port)?;
    println!("The demo is at {} until you press Ctrl+C.", server.address());
    loop {
        std::thread::park();
    }
}

/// Has the demo save its `stills` or its `film` in `folder`.
pub fn capture(project: &Project, what: &str, resolution: &str, folder: &Path) -> Result<PathBuf> {
    shell()?.remove_path(folder)?;
    draw_into(project, &["--resolution", resolution, "--", what], folder)?;
    Ok(folder.to_owned())
}

fn draw_into(project: &Project, arguments: &[&str], folder: &Path) -> Result<()> {
    let mut command = project.command(Screen::Virtual);
    command
        .args(["--fixed-fps", &(1000 / FRAME_MS).to_string()])
        .args(arguments)
        .arg(shell()?.create_dir(folder)?);
    project.finish(command, Screen::Virtual, Duration::from_secs(900))?.clean().map(drop)
}

pub fn draw_pictures() -> Result<()> {
    let (project, docs) = (project()?, root().join("docs/images"));
    let examples = ["--resolution", "64x64", "--script", "res://demo/manual_pictures.gd", "--"];
    draw_into(&project, &examples, &docs.join("examples"))?;

    let stills = capture(&project, "stills", "1280x720", &target("demo"))?;
    let (mut picture, after) = (
        image::open(stills.join("town_unblurred.png"))?.into_rgb8(),
        image::open(stills.join("town.png"))?.into_rgb8(),
    );
    let (split, (width, height)) = (picture.width() * 2 / 5, picture.dimensions());
    picture.copy_from(&*after.view(split, 0, width - split, height), split, 0)?;
    picture.copy_from(&image::RgbImage::from_pixel(3, height, image::Rgb([255; 3])), split, 0)?;
    picture.save(docs.join("before_after.png"))?;

    let film = capture(&project, "film", "480x270", &target("film"))?;
    let mut gif = GifEncoder::new_with_speed(File::create(docs.join("demo.gif"))?, 10);
    gif.set_repeat(Repeat::Infinite)?;
    for frame in files::below(&film)? {
        gif.encode_frame(Frame::from_parts(
            image::open(film.join(frame))?.into_rgba8(),
            0,
            0,
            Delay::from_numer_denom_ms(FRAME_MS, 1),
        ))?;
    }
    Ok(())
}
