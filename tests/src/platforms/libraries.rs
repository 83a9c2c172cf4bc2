//! What each shipped library asks of the player's machine.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use object::macho::LC_CODE_SIGNATURE;
use object::read::macho::{FatArch, MachOFatFile32, MachOFile64};
use object::{Architecture, BinaryFormat, Endianness, Object};
use xtask::platform::{Flavour, Linker, Platform};
use xtask::toolchain::{OLDEST_GLIBC, OLDEST_MACOS};

use crate::shipping::MOST_RELEASE_BYTES;

const ENTRY: &str = "diorama_init";
const LINUX: [&str; 5] = ["libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux"];
const WINDOWS: [&str; 7] = [
    "kernel32.dll",
    "ntdll.dll",
    "msvcrt.dll",
    "userenv.dll",
    "ws2_32.dll",
    "bcryptprimitives.dll",
    "api-ms-win-",
];
const MACOS: [&str; 1] = ["/usr/lib/"];

pub fn need_only_the_system(bin: &Path) -> Result<()> {
    for platform in Platform::all_without_sdks() {
        for flavour in platform.flavours() {
            let name = platform.file_name(*flavour);
            check(platform, *flavour, &std::fs::read(bin.join(&name))?).context(name)?;
        }
    }
    Ok(())
}

fn check(platform: &Platform, flavour: Flavour, file: &[u8]) -> Result<()> {
    let parts = if platform.linker == Linker::ZigForMac {
        MachOFatFile32::parse(file)?.arches().iter().map(|part| part.data(file)).collect::<Result<_, _>>()?
    } else {
        vec![file]
    };
    let home = std::env::home_dir().context("no home folder")?.join("");
    for folder in [&home, xtask::files::root()].map(|folder| folder.to_string_lossy().into_owned()) {
        ensure!(!String::from_utf8_lossy(file).contains(&folder), "it names {folder}");
    }
    let mut architectures = vec![];
    for part in parts {
        ensure!(
            flavour != Flavour::Release || part.len() < MOST_RELEASE_BYTES,
            "it has {} bytes",
            part.len()
        );
        // The browser's runs show that these load.
        if !matches!(platform.linker, Linker::Emscripten { .. }) {
            architectures.push(check_native(part)?);
        }
    }
    for target in platform.rust_targets.iter().filter(|target| !target.starts_with("wasm")) {
        let wanted = if target.starts_with("aarch64") { Architecture::Aarch64 } else { Architecture::X86_64 };
        ensure!(architectures.contains(&wanted), "it is for {architectures:?}");
    }
    Ok(())
}

fn check_native(bytes: &[u8]) -> Result<Architecture> {
    let library = object::File::parse(bytes)?;
    let exports = library.exports()?;
    ensure!(exports.iter().any(|export| export.name().ends_with(ENTRY.as_bytes())), "it lacks {ENTRY}");
    let system: &[&str] = match library.format() {
        BinaryFormat::Elf => &LINUX,
        BinaryFormat::Pe => &WINDOWS,
        BinaryFormat::MachO => check_for_mac(bytes).map(|()| &MACOS)?,
        other => bail!("it is {other:?}"),
    };
    let imports = library.imports()?;
    ensure!(!imports.is_empty(), "its imports cannot be read");
    // A symbol that may be missing names no library.
    for import in imports.iter().filter(|import| !import.library().is_empty()) {
        let from = String::from_utf8_lossy(import.library()).to_lowercase();
        ensure!(system.iter().any(|name| from.starts_with(name)), "it imports from {from}");
    }
    let minor = |version: &str| version.split(['.', '\0']).nth(1).and_then(|minor| minor.parse::<u32>().ok());
    let newest = String::from_utf8_lossy(bytes).split("GLIBC_").skip(1).filter_map(minor).max();
    ensure!(newest <= minor(OLDEST_GLIBC), "it needs glibc 2.{newest:?}");
    Ok(library.architecture())
}

fn check_for_mac(bytes: &[u8]) -> Result<()> {
    let library = MachOFile64::<Endianness>::parse(bytes)?;
    let oldest = library.build_version()?.context("it names no macOS")?.minos.get(library.endian());
    let oldest = format!("{}.{}", oldest >> 16, (oldest >> 8) & 0xff);
    ensure!(oldest == OLDEST_MACOS, "it needs macOS {oldest}");
    let is_signed =
        library.macho_load_commands()?.flatten().any(|command| command.cmd() == LC_CODE_SIGNATURE);
    ensure!(
        is_signed || library.architecture() != Architecture::Aarch64,
        "Apple Silicon loads nothing unsigned"
    );
    Ok(())
}
