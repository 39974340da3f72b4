//! The protocol layer, in memory.

mod exchange;
mod layouts;
mod parser;
mod recordings;

use proptest::test_runner::{Config, RngSeed};
use tmux_control::protocol::{Frame, Parser};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

/// The frames of a stream, a line each. A block's body is one line however it was cut.
fn frames<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Vec<String> {
    let (mut parser, mut lines) = (Parser::new(), Vec::<String>::new());
    let mut describe = |frame: Frame<'_>| match (frame, lines.last_mut()) {
        (Frame::Body(more), Some(body)) if body.starts_with("Body ") => {
            *body += &more.escape_ascii().to_string()
        }
        (Frame::Body(bytes), _) => lines.push(format!("Body {}", bytes.escape_ascii())),
        (Frame::Output { pane, bytes, .. }, _) => {
            lines.push(format!("Output {pane} {}", bytes.escape_ascii()))
        }
        (Frame::Text(line), _) => lines.push(format!("Text {}", line.escape_ascii())),
        (other, _) => lines.push(format!("{other:?}")),
    };
    for chunk in chunks {
        parser.feed(chunk, &mut describe).unwrap();
    }
    lines
}
