#![no_main]

mod support;

use tmux_control::protocol::{Frame, Parser};

/// The frames of a stream, with the cuts between a body's parts left out.
fn frames(stream: &[u8], size: usize) -> Vec<u8> {
    let (mut parser, mut seen) = (Parser::new(), Vec::new());
    for piece in stream.chunks(size) {
        let fed = parser.feed(piece, |frame| match frame {
            Frame::Body(bytes) | Frame::Output { bytes, .. } | Frame::Text(bytes) => {
                seen.extend(bytes)
            }
            other => seen.extend(format!("{other:?}").bytes()),
        });
        fed.unwrap();
    }
    seen
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&size, stream)) = input.split_first() else { return };
    let size = usize::from(size) + 1;
    assert_eq!(frames(stream, size), frames(stream, usize::MAX));

    // Whatever a pane shows, its capture is exact and gives no event.
    let (captured, events) = support::answer("capture-pane -p", stream, size);
    if let Ok(reply) = captured {
        assert_eq!((reply.bytes(), events), (&[stream, b"\n"].concat()[..], 0));
    } else {
        assert!(
            stream.windows(2).any(|pair| pair == b"\x1b\\"),
            "only a forged ending may fail it"
        );
    }
    drop(support::answer("run-shell x", stream, size));
});
