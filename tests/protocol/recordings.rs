//! Real `tmux -CC` traffic, each `.bin` beside the frames that it must give.

use std::fs;
use std::path::Path;

use tmux_control::protocol::{Exchange, Incoming, replay};

use crate::frames;

fn folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/protocol/wire"))
}

/// Long output is cut down to its length, to keep the expectations readable.
fn summary(frames: Vec<String>) -> String {
    let shorten = |line: String| match line.len() {
        ..200 => line + "\n",
        length => format!("{}... ({length})\n", &line[..60]),
    };
    frames.into_iter().map(shorten).collect()
}

#[test]
fn each_recording_gives_its_frames_however_it_is_cut() {
    let files = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let recordings: Vec<_> =
        files.filter(|path| path.extension() == Some("bin".as_ref())).collect();
    assert_eq!(recordings.len(), 9);
    for path in recordings {
        let stream = fs::read(&path).unwrap();
        let expected = fs::read_to_string(path.with_extension("frames")).unwrap();
        for size in [1, 3, 64, stream.len()] {
            assert_eq!(summary(frames(stream.chunks(size))), expected, "{}", path.display());
        }
        // tmux 3.1 alone does not mark the end.
        let after = Exchange::<()>::new().feed(&stream, |_| {}).unwrap();
        assert_eq!(after.is_some(), !path.to_string_lossy().contains("tmux-3.1-"));
    }
}

#[test]
fn a_version_1_trace_replays() {
    let trace = fs::read_to_string(folder().join("version-1.trace")).unwrap();
    for saved in [trace.clone(), format!("\u{feff}{}", trace.replace('\n', "\r\n"))] {
        let (mut replies, mut output) = (Vec::new(), Vec::new());
        let outcome = replay(&saved, |_, incoming| match incoming {
            Incoming::Reply { result, .. } => {
                replies.push(result.map(|reply| reply.into_bytes()).ok())
            }
            Incoming::Output { bytes, .. } => output.extend_from_slice(bytes),
            _ => {}
        });
        outcome.unwrap();
        assert_eq!(replies[1..3], [Some("é\n".into()), None]);
        assert!(output.ends_with(b"\xff\\end"));
    }
    let newer = replay("tmux-control trace 2\n", |_, _| {}).unwrap_err();
    assert_eq!(newer.kind(), tmux_control::ErrorKind::Unsupported);
}
