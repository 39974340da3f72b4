//! The memory that one call needs. It is measured in a new process, which has no freed memory to
//! use again.

use std::process::Command;
use std::{env, fs};

use tmux_control::{Capture, Client, TestServer, Transport};

use crate::{input, usage};

pub const FLAG: &str = "--memory-of";

/// `work` is `tree`, `capture` with a pane, or `input` with a pane and a size.
pub fn peak(tmux: &TestServer, work: &str, details: &str) -> String {
    let mut child = Command::new(env::current_exe().unwrap());
    child.args([FLAG, tmux.socket().to_str().unwrap(), work]).args(details.split_whitespace());
    let output = child.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn measure(words: &[&str]) {
    let client = Client::builder().socket(words[0]).transport(Transport::Pipes);
    let client = client.attach("test").unwrap();
    let call: Box<dyn Fn()> = match words[1..] {
        ["tree"] => Box::new(|| drop(client.tree().unwrap())),
        ["capture", pane] => {
            Box::new(|| drop(client.call(Capture::history(pane.parse().unwrap())).unwrap()))
        }
        ["input", pane, size] => {
            let (pane, text) =
                (client.pane(pane.parse().unwrap()), input::text(size.parse().unwrap()));
            Box::new(move || pane.send_bytes(&text).unwrap())
        }
        _ => panic!("no such work"),
    };
    // This starts the peak again from the present size.
    fs::write("/proc/self/clear_refs", "5").unwrap();
    let before = usage::peak_memory();
    call();
    print!("{:.1} MB of memory", usage::peak_memory().saturating_sub(before) as f64 / 1e6);
}
