//! The pinned official release, for systems other than Debian.

use std::env::consts::{ARCH, OS};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};
use xshell::cmd;
use zip::ZipArchive;

use crate::files::shell;
use crate::tools;

const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download/4.6.3-stable";

/// The checksums are SHA-512, from `releases/godot-4.6.3-stable.json` in godotengine/godot-builds.
struct Archive<'a> {
    name: &'a str,
    checksum: &'a str,
}

struct Platform {
    archive: Archive<'static>,
    editor: &'static str,
    template: &'static str,
}

const TEMPLATES: Archive = Archive {
    name: "Godot_v4.6.3-stable_export_templates.tpz",
    checksum: "da606b61c10157844f8300172df374472665f95015495cb1a7cd132c40ede404faa96cc1016a4b9662db9909ddea69632c4948b2cd11163438dad4808881fb68",
};

fn platform() -> Result<Platform> {
    let (name, checksum, editor, template) = match (OS, ARCH) {
        ("linux", "x86_64") => (
            "Godot_v4.6.3-stable_linux.x86_64.zip",
            "a035258da32b77f966a5376f9fa29c30a6adde826a85ba918e1605bd1fc9823eba7d85f1dd5e748956bd2ba72827c0025ffa11bb82aec91128c407a2e723c99c",
            "Godot_v4.6.3-stable_linux.x86_64",
            "linux_release.x86_64",
        ),
        ("linux", "aarch64") => (
            "Godot_v4.6.3-stable_linux.arm64.zip",
            "447381de9ccc68aa02f37e279322289f7ddf88ce9b839ed88a97c73e01cdcda46e026897e5d88722e08491f71b3d74f72dfeb22ec7e3add6fd3e9bfbbdad6751",
            "Godot_v4.6.3-stable_linux.arm64",
            "linux_release.arm64",
        ),
        ("windows", "x86_64") => (
            "Godot_v4.6.3-stable_win64.exe.zip",
            "d44ea7ef5bab754cacd49d581b6062836b2eea12a82e1d183aebfad9cd8c7db2bd82513337bd657d6d2d5c04d46239c0570b029faf1343e81e8a2fa7b85dd83b",
            "Godot_v4.6.3-stable_win64_console.exe",
            "windows_release_x86_64.exe",
        ),
        ("macos", _) => (
            "Godot_v4.6.3-stable_macos.universal.zip",
            "0155bbc8dcf179edab4ef08e3dbbd4480d7434ab1990cb3fb25517d453b1b65787c7fe6dfc8824b15ff25e1fdcec59e8584f765054106894fee00311868c3964",
            "Godot.app/Contents/MacOS/Godot",
            "macos.zip",
        ),
        _ => bail!(
            "No Godot is pinned for {OS} on {ARCH}. Install Godot 4.6 or later, and set GODOT4_BIN to it."
        ),
    };
    Ok(Platform { archive: Archive { name, checksum }, editor, template })
}

pub fn editor(folder: &Path) -> Result<PathBuf> {
    let platform = platform()?;
    Ok(unpacked(RELEASES, &platform.archive, &folder.join("editor"))?.join(platform.editor))
}

/// The folder of every platform's templates.
pub fn templates(folder: &Path) -> Result<PathBuf> {
    Ok(unpacked(RELEASES, &TEMPLATES, &folder.join("export"))?.join("templates"))
}

pub fn release_template(folder: &Path) -> Result<PathBuf> {
    Ok(templates(folder)?.join(platform()?.template))
}

/// Makes `folder` hold the archive's files. It appears only once they are verified and whole.
fn unpacked(site: &str, archive: &Archive, folder: &Path) -> Result<PathBuf> {
    if folder.exists() {
        return Ok(folder.to_owned());
    }
    let shell = shell()?;
    let scratch = tempfile::tempdir_in(shell.create_dir(folder.parent().context("no parent folder")?)?)?;
    let (download, files) = (scratch.path().join(archive.name), scratch.path().join("files"));
    let (curl, url) =
        (tools::require("curl", "curl", "Downloading Godot")?, format!("{site}/{}", archive.name));
    cmd!(shell, "{curl} --fail --location --progress-bar --output {download} {url}")
        .run()
        .context("Godot could not be downloaded. Install Godot 4.6 or later, and set GODOT4_BIN to it.")?;

    let mut hasher = Sha512::new();
    io::copy(&mut File::open(&download)?, &mut hasher)?;
    ensure!(
        format!("{:x}", hasher.finalize()) == archive.checksum,
        "{url} does not match its pinned checksum, and was thrown away."
    );
    ZipArchive::new(File::open(&download)?)?.extract(&files)?;
    fs::rename(files, folder)?;
    Ok(folder.to_owned())
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use zip::write::SimpleFileOptions;

    use super::*;

    #[test]
    fn only_a_download_that_matches_is_unpacked() -> Result<()> {
        let mut zip = zip::ZipWriter::new(Cursor::new(vec![]));
        zip.start_file("godot", SimpleFileOptions::default().unix_permissions(0o755))?;
        zip.write_all(b"engine")?;
        let bytes = zip.finish()?.into_inner();
        let checksum = format!("{:x}", Sha512::digest(&bytes));

        let server = tiny_http::Server::http("127.0.0.1:0").expect("a local port");
        let site = format!("http://{}", server.server_addr());
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let status = if request.url() == "/godot.zip" { 200 } else { 404 };
                request.respond(tiny_http::Response::from_data(bytes.clone()).with_status_code(status)).ok();
            }
        });

        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().join("editor");
        for (name, checksum, cause) in
            [("godot.zip", "00", "checksum"), ("gone.zip", &*checksum, "GODOT4_BIN")]
        {
            let error = unpacked(&site, &Archive { name, checksum }, &folder).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
            assert_eq!(fs::read_dir(scratch.path())?.count(), 0);
        }
        unpacked(&site, &Archive { name: "godot.zip", checksum: &checksum }, &folder)?;
        assert_eq!(fs::read(folder.join("godot"))?, b"engine");
        assert!(cfg!(windows) || which::which(folder.join("godot")).is_ok(), "it can be run");
        Ok(())
    }
}
