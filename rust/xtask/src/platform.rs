//! The platforms that the library is built for.

use std::env::consts::{ARCH, OS};

use anyhow::{Context, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    /// Quick to build, with checks, and with the faults that tests can ask for.
    Debug,
    /// With gizmos and help. Games run from the editor use it too.
    Editor,
    Release,
}

/// What links a platform's libraries. See [`crate::toolchain`].
#[derive(Clone, Copy, PartialEq)]
pub enum Linker {
    ZigForLinux,
    ZigForMac,
    Mingw,
    Emscripten { threads: bool },
    AndroidNdk,
    Xcode,
}

pub struct Platform {
    /// Godot's feature tags, and the platform's name on the command line.
    pub tags: &'static str,
    /// Several make one universal library.
    pub rust_targets: &'static [&'static str],
    pub linker: Linker,
    pub built_name: &'static str,
}

const fn platform(
    tags: &'static str,
    rust_targets: &'static [&'static str],
    linker: Linker,
    built_name: &'static str,
) -> Platform {
    Platform { tags, rust_targets, linker, built_name }
}

const WASM: &[&str] = &["wasm32-unknown-emscripten"];

pub static PLATFORMS: [Platform; 8] = [
    platform("linux.x86_64", &["x86_64-unknown-linux-gnu"], Linker::ZigForLinux, "libdiorama.so"),
    platform("linux.arm64", &["aarch64-unknown-linux-gnu"], Linker::ZigForLinux, "libdiorama.so"),
    platform("windows.x86_64", &["x86_64-pc-windows-gnu"], Linker::Mingw, "diorama.dll"),
    platform(
        "macos",
        &["aarch64-apple-darwin", "x86_64-apple-darwin"],
        Linker::ZigForMac,
        "libdiorama.dylib",
    ),
    platform("web.nothreads", WASM, Linker::Emscripten { threads: false }, "diorama.wasm"),
    platform("web.threads", WASM, Linker::Emscripten { threads: true }, "diorama.wasm"),
    platform("android.arm64", &["aarch64-linux-android"], Linker::AndroidNdk, "libdiorama.so"),
    platform("ios", &["aarch64-apple-ios"], Linker::Xcode, "libdiorama.dylib"),
];

impl Platform {
    pub fn named(name: &str) -> Result<&'static Self> {
        PLATFORMS.iter().find(|platform| platform.tags == name).with_context(|| {
            let known = PLATFORMS.each_ref().map(|platform| platform.tags).join(", ");
            format!("Diorama does not build for {name}. Its platforms are {known}.")
        })
    }

    pub fn host() -> Result<&'static Self> {
        match (OS, ARCH) {
            ("macos", _) => Self::named(OS),
            (_, "aarch64") => Self::named(&format!("{OS}.arm64")),
            _ => Self::named(&format!("{OS}.{ARCH}")),
        }
    }

    /// Those whose tools can be installed on any Linux machine. The rest need their makers' SDKs.
    pub fn all_without_sdks() -> impl Iterator<Item = &'static Self> {
        PLATFORMS.iter().filter(|platform| !matches!(platform.linker, Linker::AndroidNdk | Linker::Xcode))
    }

    pub fn flavours(&self) -> &'static [Flavour] {
        match self.linker {
            Linker::Emscripten { .. } | Linker::Xcode => &[Flavour::Release],
            _ => &[Flavour::Editor, Flavour::Release],
        }
    }

    pub fn file_name(&self, flavour: Flavour) -> String {
        let kind = if flavour == Flavour::Release { "release" } else { "editor" };
        self.built_name.replace('.', &format!(".{}.{kind}.", self.tags))
    }
}
