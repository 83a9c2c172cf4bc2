//! Runs a web export in headless Chromium, and reads its console.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::*;
use xtask::engine::{Log, Running};
use xtask::files::shell;
use xtask::tools;
use xtask::web_server::WebServer;

use crate::suites::LIMIT;

const FLAGS: [&str; 14] = [
    "--headless",
    "--no-first-run",
    "--window-size=640,500",
    "--enable-logging=stderr",
    // WebGL in software.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    // A slow frame is not a hung GPU.
    "--disable-gpu-watchdog",
    "--disable-hang-monitor",
    // Nothing but our own server is to be reached.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const START: &str = "new Engine(GODOT_CONFIG)";
/// Begins each line that comes from the game, to tell it from the browser's own.
const GAME: &str = "game: ";
const EXIT: &str = "exit: ";
/// Chromium's advice on any `glReadPixels`, which is how pictures are taken.
const ADVICE: &str = "GPU stall due to ReadPixels";

/// Pictures that the game prints go into `pictures`.
pub fn play(index: &Path, arguments: &[String], pictures: &Path) -> Result<Log> {
    let (shell, site) = (shell()?, index.parent().context("no folder")?);
    let arguments = serde_json::to_string(arguments)?;
    let start = format!(
        "new Engine({{...GODOT_CONFIG, args: ['--audio-driver', 'Dummy', ...{arguments}], \
         onPrint: line => console.log('{GAME}' + line), onPrintError: line => console.log('{GAME}' + line), \
         onExit: status => console.log('{EXIT}' + status)}})"
    );
    let (html, page) = (shell.read_file(index)?, tempfile::Builder::new().suffix(".html").tempfile_in(site)?);
    ensure!(html.contains(START), "the page no longer starts the engine with {START}");
    shell.write_file(page.path(), html.replace(START, &start))?;

    let (server, profile) = (WebServer::start(site, 0)?, tempfile::tempdir()?);
    let mut command = Command::new(tools::require("chromium", "chromium", "Running web games")?);
    command.args(FLAGS).args(tools::is_root().then_some("--no-sandbox"));
    command.arg(format!("--user-data-dir={}", profile.path().display()));
    command.arg(server.address() + &page.path().file_name().context("no name")?.to_string_lossy());
    let mut browser = Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?);
    let (output, (sender, lines)) = (browser.0.stderr.take().context("no pipe")?, mpsc::channel());
    std::thread::spawn(move || {
        BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });

    let (mut log, deadline) = (String::new(), Instant::now() + LIMIT);
    while let Ok(line) = lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        let Some(message) = console_message(&line) else { continue };
        if let Some(status) = message.strip_prefix(EXIT) {
            ensure!(status == "0", "The game ended with status {status}:\n{log}");
            return Ok(Log(log));
        }
        match message.strip_prefix(GAME) {
            Some(said) => match said.strip_prefix("picture ").and_then(|rest| rest.rsplit_once(' ')) {
                Some((name, png)) => shell.write_file(pictures.join(name), BASE64_STANDARD.decode(png)?)?,
                None => log.extend([said, "\n"]),
            },
            None if message.contains(ADVICE) => {}
            None if message.starts_with("Uncaught") => bail!("{message}:\n{log}"),
            None => log.extend(["ERROR: the browser says: ", message, "\n"]),
        }
    }
    bail!("The game never ended:\n{log}")
}

/// Chromium logs one as `[...:INFO:CONSOLE:12] "message", source: address (12)`.
fn console_message(line: &str) -> Option<&str> {
    let (_, quoted) = line.split_once(":CONSOLE")?.1.split_once('"')?;
    Some(quoted.rsplit_once("\", source: ").map_or(quoted, |(message, _)| message))
}
