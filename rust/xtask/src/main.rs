use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use xtask::{api, bench, checks, demo, package};

/// Each command first sets up whatever it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Opens the demo. With no display, saves pictures of it.
    Demo {
        /// Opens the project in the editor instead.
        #[arg(long)]
        editor: bool,
    },
    /// Runs the lints, the unit tests, and the engine tests on all three renderers.
    Test {
        /// Runs only the engine tests whose names hold this, such as `foliage` or `mobile`.
        filter: Option<String>,
        /// Adds the long sweeps, the soaks and the build from a clone.
        #[arg(long)]
        full: bool,
    },
    /// Prints cost and error beside the engine's own features.
    Bench {
        /// Runs only the parts whose names hold this: error, blur, mobile, layers, cpu, foliage.
        filter: Option<String>,
        /// Writes a folder that runs the timings on a Linux GPU machine with no display.
        #[arg(long, value_name = "FOLDER")]
        pack_for_gpu: Option<PathBuf>,
    },
    /// Writes target/dist/diorama.zip.
    Package {
        /// Packs the libraries in this folder, and builds none.
        #[arg(long, value_name = "FOLDER")]
        libraries: Option<PathBuf>,
    },
    /// Builds one platform's libraries into target/libraries.
    Libraries {
        /// Rust's name for the platform.
        target: String,
    },
    /// Binds the library to the classes and methods in rust/extension/api/used.txt.
    Api,
    /// Draws the README's pictures again.
    Pictures,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Demo { editor } => demo::open(editor),
        Task::Test { filter, full } => checks::run(filter.as_deref(), full),
        Task::Bench { filter, pack_for_gpu } => {
            bench::run(filter.as_deref().unwrap_or(""), pack_for_gpu.as_deref())
        }
        Task::Package { libraries } => {
            package::write(libraries.as_deref()).map(|zip| println!("Wrote {}", zip.display()))
        }
        Task::Libraries { target } => package::build_libraries(Some(&target)).map(drop),
        Task::Api => api::write(),
        Task::Pictures => demo::draw_readme_pictures(),
    }
}
