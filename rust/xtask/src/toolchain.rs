//! How cargo is to build for each platform, from a machine of another kind. It installs what that takes.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::files::{self, root, shell};
use crate::platform::{Flavour, Linker, Platform};
use crate::tools;

/// Godot's own Linux builds ask for the same.
pub const OLDEST_GLIBC: &str = "2.28";
/// The first with Apple Silicon.
pub const OLDEST_MACOS: &str = "11.0";
const ZIG: [&str; 2] = ["cargo-zigbuild==0.25.1", "ziglang==0.17.1"];
/// Godot 4.6 loads what Emscripten 4 links, and not 5.
const EMSCRIPTEN: &str = "4.0.9";
/// The one that conda-forge's Emscripten comes with is too old for it.
const BINARYEN: &str = "binaryen=121";

#[derive(Default)]
pub struct Toolchain {
    /// From cargo's subcommand on.
    pub arguments: Vec<String>,
    pub variables: Vec<(&'static str, OsString)>,
    /// Cargo's target folder, under `target/`.
    pub folder: &'static str,
    /// Under that, above the profile's.
    pub output: &'static str,
    rust_flags: Vec<String>,
}

impl Toolchain {
    /// This machine's own, for this machine.
    pub fn native() -> Self {
        Self { arguments: vec!["build".into()], ..Self::default() }
    }

    pub fn cross(platform: &Platform, flavour: Flavour) -> Result<Self> {
        let mut this = Self { output: platform.rust_targets[0], ..Self::native() };
        let mut target = this.output.to_owned();
        let file_name = platform.file_name(flavour);
        match platform.linker {
            Linker::ZigForLinux => {
                this.use_zig()?;
                target = format!("{target}.{OLDEST_GLIBC}");
            }
            Linker::ZigForMac => {
                this.use_zig()?;
                this.link_for_apple(&file_name);
                this.variables.push(("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS.into()));
                this.output = "universal2-apple-darwin";
                target = this.output.into();
            }
            // Zig's linker refuses some builds for having too many symbols.
            Linker::Mingw => {
                tools::require(
                    "x86_64-w64-mingw32-gcc",
                    "gcc-mingw-w64-x86-64-posix",
                    "Building for Windows",
                )?;
            }
            Linker::Emscripten { threads } => this.use_emscripten(threads)?,
            Linker::AndroidNdk => this.use_ndk()?,
            Linker::Xcode => {
                ensure!(cfg!(target_os = "macos"), "Building for iOS needs a Mac with Xcode.");
                this.link_for_apple(&file_name);
                this.variables.push(("IPHONEOS_DEPLOYMENT_TARGET", "14.0".into()));
            }
        }
        this.arguments.push(format!("--target={target}"));
        this.provide_std(platform)?;

        // Panic messages name source files, and would give away where the library was built.
        let home = env::home_dir().context("there is no home folder")?;
        for (folder, name) in [(home.as_path(), "~"), (root(), "diorama")] {
            this.rust_flags.push(format!("--remap-path-prefix={}={name}", folder.display()));
        }
        this.variables.push(("CARGO_ENCODED_RUSTFLAGS", this.rust_flags.join("\x1f").into()));
        Ok(this)
    }

    fn flags(&mut self, flags: &[&str]) {
        self.rust_flags.extend(flags.iter().map(|flag| flag.to_string()));
    }

    fn use_zig(&mut self) -> Result<()> {
        let programs = tools::python_packages("zig", &ZIG)?;
        self.variables.push(("PATH", tools::path_with(&programs)?));
        self.arguments = vec!["zigbuild".into()];
        Ok(())
    }

    fn link_for_apple(&mut self, file_name: &str) {
        // Signing adds a load command, which needs room.
        self.flags(&[
            "-Clink-arg=-Wl,-headerpad_max_install_names",
            &format!("-Clink-arg=-Wl,-install_name,@rpath/{file_name}"),
        ]);
    }

    fn use_emscripten(&mut self, threads: bool) -> Result<()> {
        let (emscripten, binaryen) = (
            tools::conda_package(&format!("emscripten={EMSCRIPTEN}"), &[])?,
            tools::conda_package(BINARYEN, &[])?,
        );
        let emcc = emscripten.join(format!("lib/emscripten-{EMSCRIPTEN}/emcc"));
        self.variables.extend([
            ("CARGO_TARGET_WASM32_UNKNOWN_EMSCRIPTEN_LINKER", emcc.into()),
            ("EMSDK_PYTHON", emscripten.join("bin/python3").into()),
            ("EM_BINARYEN_ROOT", binaryen.into()),
        ]);
        // The engine is built without exceptions, so nothing can unwind.
        self.flags(&[
            "-Cpanic=abort",
            "-Clink-arg=-sSIDE_MODULE=2",
            "-Zlink-native-libraries=no",
            "-Zdefault-visibility=hidden",
        ]);
        if threads {
            self.flags(&["-Clink-arg=-pthread", "-Ctarget-feature=+atomics"]);
        } else {
            self.arguments.extend(["--no-default-features", "--features=no-threads"].map(String::from));
        }
        Ok(())
    }

    fn use_ndk(&mut self) -> Result<()> {
        let ndk = env::var_os("ANDROID_NDK_HOME")
            .context("Building for Android needs the NDK. Install it, and set ANDROID_NDK_HOME to it.")?;
        let host = if cfg!(target_os = "macos") { "darwin" } else { env::consts::OS };
        let clang = format!("toolchains/llvm/prebuilt/{host}-x86_64/bin/aarch64-linux-android24-clang");
        self.variables
            .push(("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", PathBuf::from(ndk).join(clang).into()));
        // Android 15 may use pages of 16 KB.
        self.flags(&["-Clink-arg=-Wl,-z,max-page-size=16384"]);
        Ok(())
    }

    /// Rust's own build of its standard library if there is one to be had, or else from source. The
    /// web's is always from source, since Rust's unwinds and has no threads.
    fn provide_std(&mut self, platform: &Platform) -> Result<()> {
        let (shell, targets) = (shell()?, platform.rust_targets);
        let is_web = matches!(platform.linker, Linker::Emscripten { .. });
        if is_web || cmd!(shell, "rustup --quiet target add {targets...}").quiet().run().is_err() {
            rust_source()?;
            self.arguments.push(format!("-Zbuild-std=std,panic_{}", if is_web { "abort" } else { "unwind" }));
            self.variables.push(("RUSTC_BOOTSTRAP", "1".into()));
            // Build scripts watch that variable, so builds with and without it would undo each other.
            // So would the web's two, which share a target.
            let lacks_threads = platform.linker == Linker::Emscripten { threads: false };
            self.folder = if lacks_threads { "web-no-threads" } else { "std-from-source" };
        }
        Ok(())
    }
}

/// Puts the standard library's source where cargo looks for it.
fn rust_source() -> Result<()> {
    let shell = shell()?;
    let folder = PathBuf::from(cmd!(shell, "rustc --print sysroot").quiet().read()?).join("lib/rustlib/src");
    if !folder.join("rust/library").exists() && cmd!(shell, "rustup component add rust-src").run().is_err() {
        let version = cmd!(shell, "rustc --version").quiet().read()?;
        let version = version.split(' ').nth(1).context("rustc has no version")?;
        let package = tools::conda_package(&format!("rust-src={version}"), &["--no-deps"])?;
        files::copy_folder(&package.join("lib/rustlib/src"), &folder)?;
    }
    Ok(())
}
