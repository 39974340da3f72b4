//! The library's own lines, sent as the floor sends its. What they cost is tmux's part of a call.

use std::io::{self, Write};
use std::process::{ChildStdin, Stdio};
use std::sync::mpsc::{self, Sender};

use tmux_control::{Client, TestServer, Transport};

use crate::peers::{Floor, Reaped, control_client};

pub const NAME: &str = "floor, with our lines";

/// Work that sends what `call` sent, `times` over, on pipes.
pub fn replay(
    tmux: &TestServer,
    times: usize,
    call: impl FnOnce(&Client),
) -> Box<dyn FnMut() -> usize> {
    let lines = overhear(tmux, call).repeat(times) + "display-message -p REPLAYED\n";
    let mut floor = Floor::attach(tmux, Transport::Pipes, "test");
    Box::new(move || {
        floor.write(lines.as_bytes());
        floor.read_until(b"REPLAYED", 1)
    })
}

fn overhear(tmux: &TestServer, call: impl FnOnce(&Client)) -> String {
    let mut command = control_client(tmux, "-C", "test");
    let mut child = Reaped(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    let (copy, heard) = mpsc::channel();
    let writer = Tap(child.0.stdin.take().unwrap(), copy);
    let client = Client::builder().connect(child.0.stdout.take().unwrap(), writer).unwrap();
    heard.try_iter().for_each(drop);
    call(&client);
    let sent = String::from_utf8(heard.try_iter().flatten().collect()).unwrap();
    // A sentinel is one word.
    sent.split_inclusive('\n').filter(|line| line.contains(' ')).collect()
}

struct Tap(ChildStdin, Sender<Vec<u8>>);

impl Write for Tap {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // The client says goodbye after we have stopped listening.
        let _ = self.1.send(bytes.to_vec());
        self.0.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
