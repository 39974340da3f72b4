//! The format of a trace file, and its replay.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use bstr::{ByteSlice, ByteVec};

use super::waiter::Waiter;
use super::{Framing, Group, Incoming, Matcher, Request};
use crate::{Error, ErrorKind, Result};

/// The first line of a trace file.
pub(crate) const HEADER: &str = "tmux-control trace 1";

/// One line of a trace file.
pub(crate) enum Record<'a, T> {
    Wrote(&'a [u8]),
    Read(&'a [u8]),
    /// How the replies to a group are to be told apart. Its lines are in the latest `Wrote`.
    Expects(&'a Group<T>),
}

impl<T> Record<'_, T> {
    pub(crate) fn to_line(&self, connection: &str, since_epoch: Duration) -> String {
        let what = match self {
            Self::Wrote(bytes) => format!("> {}", escape(bytes)),
            Self::Read(bytes) => format!("< {}", escape(bytes)),
            Self::Expects(group) => group.waiters.iter().fold("=".to_owned(), |words, waiter| {
                match waiter.request.framing {
                    Framing::Counted(blocks) => format!("{words} c{blocks}"),
                    Framing::Held { trusted } => format!("{words} h{trusted}"),
                    Framing::Streamed => words + " s0",
                }
            }),
        };
        format!("{:.6} {connection} {what}\n", since_epoch.as_secs_f64())
    }
}

/// Spaces stay as they are, so that a person can read the file before sending it.
fn escape(bytes: &[u8]) -> String {
    let words = bytes.split_str(" ").map(|word| word.escape_bytes().to_string());
    words.collect::<Vec<_>>().join(" ")
}

/// Runs the text of a trace file through the protocol again, with no tmux.
///
/// `on_incoming` gets the name of the connection, and all that the client made of its stream.
/// A reply's token is the line that it answers.
pub fn replay(trace: &str, mut on_incoming: impl FnMut(&str, Incoming<'_, Vec<u8>>)) -> Result<()> {
    let mut lines = trace.trim_start_matches('\u{feff}').lines();
    if lines.next() != Some(HEADER) {
        let message = format!("this is not a trace that starts with {HEADER:?}");
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    let mut connections = HashMap::new();
    for (line, number) in lines.zip(2..).filter(|(line, _)| !line.is_empty()) {
        let malformed = || Error::invalid(format!("line {number} of the trace is malformed"));
        let [_, name, sign, rest] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            return Err(malformed());
        };
        let (matcher, written) =
            connections.entry(name).or_insert_with(|| (Matcher::new(), VecDeque::new()));
        match sign {
            "<" => matcher
                .feed(&Vec::unescape_bytes(rest), &mut |incoming| on_incoming(name, incoming))?,
            ">" => written.extend(Vec::unescape_bytes(rest).lines().map(<[u8]>::to_vec)),
            "=" => matcher.groups().push_back(group(rest, written).ok_or_else(malformed)?),
            _ => return Err(malformed()),
        }
    }
    Ok(())
}

fn group(framings: &str, written: &mut VecDeque<Vec<u8>>) -> Option<Group<Vec<u8>>> {
    let waiter = |word: &str| {
        let framing = match word.split_at_checked(1)? {
            ("c", blocks) => Framing::Counted(blocks.parse().ok()?),
            ("h", trusted) => Framing::Held { trusted: trusted.parse().ok()? },
            ("s", _) => Framing::Streamed,
            _ => return None,
        };
        let line = written.pop_front()?;
        Some(Waiter::new(line.clone(), Request::framed(line, framing).ok()?))
    };
    let waiters = framings.split(' ').map(waiter).collect::<Option<_>>()?;
    Some(Group { waiters, sentinel: written.pop_front()?.try_into().ok()? })
}
