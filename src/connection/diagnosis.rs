//! Names the cause of a failed handshake, where tmux's own words do not.
//!
//! Every tmux claims the same protocol number, so a client and a server that cannot work together
//! fail with silence or with a misleading message.

use std::time::Duration;

use super::Launch;
use super::plain::Plain;
use crate::{Error, ErrorKind, Result, Version};

/// How long each follow-up question may take.
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) fn diagnose(launch: &Launch, error: Error, timeout: Duration) -> Error {
    let silent = error.kind() == ErrorKind::Timeout;
    let words = error.to_string();
    let puzzling = ["usage:", "unknown option", "unexpectedly", "not a terminal"];
    if !silent && !puzzling.iter().any(|sign| words.contains(sign)) {
        return error;
    }
    let version = |question: &[&str]| -> Result<Version> {
        let question: Vec<_> = question.iter().map(|word| word.as_bytes().to_vec()).collect();
        let printed = Plain::spawn(launch, &question)?.output(Some(timeout.min(PATIENCE)))?;
        String::from_utf8_lossy(&printed).parse()
    };
    let unanswered = || {
        let causes = "the server may be stopped, or of another version than the client";
        Error::new(ErrorKind::Timeout, format!("tmux did not attach within {timeout:?}: {causes}"))
    };
    let Ok(client) = version(&["-V"]) else {
        return if silent { unanswered() } else { error };
    };
    if let Err(too_old) = client.require(Version::OLDEST, "this library") {
        return too_old;
    }
    let server = match version(&["-N", "display-message", "-p", "#{version}"]) {
        Ok(server) if server != client => server.to_string(),
        _ if words.contains("usage: attach-session") => format!("older than {}", Version::OLDEST),
        Err(again) if again.to_string().contains("unexpectedly") => "newer".to_owned(),
        _ if silent => return unanswered(),
        Err(plainly) => return Error::new(error.kind(), format!("{words}: {plainly}")),
        Ok(_) => return error,
    };
    let remedy = "use the program that started the server";
    let message =
        format!("the tmux client is version {client} but the server is {server}: {remedy}");
    Error::new(ErrorKind::Unsupported, message)
}
