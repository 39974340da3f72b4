//! Starts a private tmux, runs commands on it, and streams a pane's output as it is printed.

use std::error::Error;
use std::io::{Write, stdout};
use std::time::Duration;

use tmux_control::{Command, Event, NewWindow, Program, TestServer, Transport};

fn main() -> Result<(), Box<dyn Error>> {
    let tmux = TestServer::start()?;
    let client = tmux.builder().transport(Transport::Pty).attach("test")?;
    println!("Connected to a private tmux {} with -CC.\n", client.version());

    // All three go out before the first is answered, and each gets its own outcome.
    let lines = ["if-shell -F 1 'display -p nested'", "kill-pane -t %99", "display -p '#S'"];
    for (line, pending) in lines.iter().zip(client.batch(lines.map(Command::script))) {
        match pending.wait() {
            Ok(reply) => println!("{line}\n  -> {}", reply.text().trim_end()),
            Err(error) => println!("{line}\n  -> {error:?}"),
        }
    }

    let events = client.events()?;
    let countdown =
        Program::shell("for n in 3 2 1; do echo $n; sleep 0.3; done; printf 'Go!'; cat");
    let window = client.session("test")?.new_window(NewWindow::new().program(countdown))?;
    let watched = window.active_pane()?.id();
    println!("\nLive output of pane {watched}:");
    let mut shown = Vec::new();
    while !shown.ends_with(b"Go!") {
        if let Event::Output { pane, bytes, .. } = events.recv_timeout(Duration::from_secs(10))?
            && pane == watched
        {
            stdout().write_all(&bytes)?;
            shown.extend(bytes);
        }
    }

    let socket = tmux.socket().to_owned();
    drop((window, client, tmux));
    println!("\n\nThe server is stopped. Its socket still exists: {}.", socket.exists());
    Ok(())
}
