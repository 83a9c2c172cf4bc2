use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use xtask::platform::Platform;
use xtask::{addon, api, bench, checks, demo, package};

/// Each command first sets up whatever it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Opens the demo. With no display, saves pictures of it.
    Demo {
        /// Opens the project in the editor instead.
        #[arg(long)]
        editor: bool,
        /// Exports it for the web instead, and serves it to this machine.
        #[arg(long, conflicts_with = "editor")]
        web: bool,
        /// Takes the web's export template from this folder, not from the official release.
        #[arg(long, value_name = "FOLDER", requires = "web")]
        templates: Option<PathBuf>,
        #[arg(long, default_value_t = 8060, requires = "web")]
        port: u16,
    },
    /// Runs the lints, the unit tests, and the engine tests on all three renderers.
    Test(checks::Options),
    /// Prints cost and error beside the engine's own features.
    Bench {
        /// Runs only the parts whose names hold this: error, blur, mobile, layers, cpu, foliage.
        filter: Option<String>,
        /// Writes a folder that runs the timings on a Linux GPU machine with no display.
        #[arg(long, value_name = "FOLDER")]
        pack_for_gpu: Option<PathBuf>,
    },
    /// Writes target/dist/diorama.zip, with this machine's libraries.
    Package {
        /// With those for Linux, Windows, macOS and the web instead. Works on Linux.
        #[arg(long)]
        all: bool,
        /// Packs the libraries in this folder too.
        #[arg(long, value_name = "FOLDER")]
        libraries: Option<PathBuf>,
    },
    /// Builds one platform's libraries into target/libraries.
    Libraries {
        /// Such as `windows.x86_64`, `android.arm64` or `ios`.
        platform: String,
    },
    /// Binds the library to the classes and methods in rust/extension/api/used.txt.
    Api,
    /// Draws the pictures of the README and the manual again.
    Pictures,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Demo { web: true, templates, port, .. } => demo::serve(templates.as_deref(), port),
        Task::Demo { editor, .. } => demo::open(editor),
        Task::Test(options) => checks::run(options),
        Task::Bench { filter, pack_for_gpu } => {
            bench::run(filter.as_deref().unwrap_or(""), pack_for_gpu.as_deref())
        }
        Task::Package { all, libraries } => {
            package::write(all, libraries.as_deref()).map(|zip| println!("Wrote {}", zip.display()))
        }
        Task::Libraries { platform } => addon::build_to_ship(Platform::named(&platform)?).map(drop),
        Task::Api => api::write(),
        Task::Pictures => demo::draw_pictures(),
    }
}
