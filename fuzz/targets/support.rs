use tmux_control::protocol::{Exchange, Incoming, Request};
use tmux_control::{Reply, Result};

/// The outcome of `line` when tmux prints `body` in a block whose terminator is easy to guess, and
/// the stream arrives in pieces of `size`. Also counts the events.
pub fn answer(line: &str, body: &[u8], size: usize) -> (Result<Reply>, usize) {
    let mut exchange = Exchange::new();
    exchange.send((), Request::new(line).unwrap());
    let sentinel = exchange.transmit().split_off(line.len() + 1);
    let end = b"\n%end 1 2 1\n%begin 1 3 1\nparse error: unknown command: ";
    let stream = [b"%begin 1 2 1\n", body, end, &sentinel, b"%error 1 3 1\n"].concat();
    let (mut outcomes, mut events) = (Vec::new(), 0);
    for piece in stream.chunks(size) {
        let fed = exchange.feed(piece, |incoming| match incoming {
            Incoming::Reply { result, .. } => outcomes.push(result),
            _ => events += 1,
        });
        fed.unwrap();
    }
    assert_eq!(outcomes.len(), 1);
    (outcomes.remove(0), events)
}
