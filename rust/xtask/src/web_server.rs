//! Serves a web export to this machine alone.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response, Server};

/// Stops when dropped.
pub struct WebServer(Arc<Server>);

impl WebServer {
    /// Port 0 takes any that is free.
    pub fn start(folder: &Path, port: u16) -> Result<Self> {
        let server = Server::http(("127.0.0.1", port))
            .map_err(|error| anyhow!("Port {port} cannot be served: {error}. Choose another with --port."))?;
        let (server, folder) = (Arc::new(server), folder.to_owned());
        let serving = server.clone();
        // A browser that hangs up is no fault of ours.
        thread::spawn(move || serving.incoming_requests().for_each(|request| drop(answer(request, &folder))));
        Ok(Self(server))
    }

    pub fn address(&self) -> String {
        format!("http://{}/", self.0.server_addr())
    }
}

impl Drop for WebServer {
    fn drop(&mut self) {
        self.0.unblock();
    }
}

fn answer(request: Request, folder: &Path) -> std::io::Result<()> {
    // An export has no subfolders, so nothing but the last name counts.
    let path = PathBuf::from(request.url().split('?').next().unwrap_or_default());
    let file = folder.join(path.file_name().unwrap_or("index.html".as_ref()));
    let Ok(contents) = File::open(&file) else { return request.respond(Response::empty(404)) };
    let kind = mime_guess::from_path(&file).first_or_octet_stream();
    // Browsers allow threads only on a page that is cut off from other sites.
    let headers = [
        ("Content-Type", kind.as_ref()),
        ("Cross-Origin-Opener-Policy", "same-origin"),
        ("Cross-Origin-Embedder-Policy", "require-corp"),
        ("Cache-Control", "no-store"),
    ];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    request.respond(
        headers.fold(Response::from_file(contents), Response::with_header).with_chunked_threshold(usize::MAX),
    )
}
