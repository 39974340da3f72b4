//! Takes out of a pane's output what must not reach a second terminal.
//!
//! tmux has answered the program's queries already, and it ignores sequences that another emulator
//! would obey. So only what tmux itself acts on passes. The states follow tmux's `input.c`.

use std::io::Write;
use std::time::{Duration, Instant};

use bstr::ByteSlice;

use super::paint::put;
use super::unrevealed::Unrevealed;
use crate::id::decimal;

const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
/// Makes any terminal forget the sequence that it is in.
const CAN: u8 = 0x18;
const SUB: u8 = 0x1a;

/// tmux discards a sequence that is longer.
const MAX_SEQUENCE: usize = 1 << 20;
/// tmux gives up on a string that has not ended after this long.
const STRING_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Ground,
    Escape,
    Csi,
    Osc,
    /// `ESC k`, APC, PM, SOS, or the start of a DCS. None of these passes.
    Ignored {
        device: bool,
    },
    /// The data of a DCS, which only `ESC \` ends.
    Device {
        after_escape: bool,
    },
}

/// One pane's filter, from one seed to the next.
#[derive(Default)]
pub(super) struct Filter {
    pub(super) unrevealed: Unrevealed,
    state: State,
    /// The sequence so far, which waits here until its end shows whether it passes.
    sequence: Vec<u8>,
    /// How much of `sequence` went out with the seed.
    shown: usize,
    /// When the string that is still open began.
    opened: Option<Instant>,
    /// No character has begun since the seed.
    fresh: bool,
}

impl Filter {
    /// Starts where tmux's parser stands, and ends `seed` with the sequence that is unfinished.
    pub(super) fn resume(unrevealed: Unrevealed, unfinished: &[u8], seed: &mut Vec<u8>) -> Self {
        let mut filter = Self::default();
        // tmux has acted on whatever is complete in there.
        filter.feed(unfinished, Instant::now(), &mut Vec::new());
        filter.unrevealed = unrevealed.seeded();
        filter.fresh = true;
        // A string cannot be called back if it turns out to be a query, so it waits.
        if matches!(filter.state, State::Escape | State::Csi) {
            seed.extend_from_slice(&filter.sequence);
            filter.shown = filter.sequence.len();
        }
        filter
    }

    pub(super) fn feed(&mut self, mut input: &[u8], now: Instant, out: &mut Vec<u8>) {
        if self.fresh {
            input = self.after_seed(input);
        }
        if self.opened.is_some_and(|opened| now.duration_since(opened) >= STRING_TIMEOUT) {
            self.unrevealed.doubt = true;
            self.finish(false, out);
        }
        while let [first, rest @ ..] = input {
            if self.state == State::Ground && *first != ESC {
                let (text, rest) = input.split_at(input.find_byte(ESC).unwrap_or(input.len()));
                out.extend_from_slice(text);
                input = rest;
            } else {
                self.step(*first, out);
                input = rest;
            }
        }
        if !matches!(self.state, State::Ground | State::Escape | State::Csi) {
            self.opened.get_or_insert(now);
        }
    }

    /// Drops the rest of a character whose first half only tmux has seen.
    fn after_seed<'a>(&mut self, input: &'a [u8]) -> &'a [u8] {
        let orphans = input.iter().take_while(|&&byte| byte & 0xc0 == 0x80).count();
        let orphans = if self.state == State::Ground { orphans } else { 0 };
        self.fresh = orphans == input.len();
        // tmux still reports a string as unfinished when it has given up on it.
        self.unrevealed.doubt |= orphans > 0 || self.opened.is_some();
        &input[orphans..]
    }

    fn step(&mut self, byte: u8, out: &mut Vec<u8>) {
        match (self.state, byte) {
            (State::Device { after_escape: true }, b'\\') => self.finish(false, out),
            (State::Device { after_escape }, _) => {
                self.state = State::Device { after_escape: byte == ESC && !after_escape };
            }
            (State::Osc, BEL | ESC | CAN | SUB) => {
                let passes = tmux_obeys(&self.sequence[2..]);
                self.sequence.extend_from_slice(if byte == BEL { b"\x07" } else { b"\x1b\\" });
                self.interrupt(passes, byte, out);
            }
            (_, ESC | CAN | SUB) => self.interrupt(false, byte, out),
            (State::Ignored { device: true }, 0x40..=0x7e) => {
                self.state = State::Device { after_escape: false };
            }
            (State::Ground | State::Ignored { .. }, _) | (State::Osc, ..0x20) => {}
            (State::Osc, _) | (_, 0x20..=0x2f) | (State::Csi, 0x30..=0x3f) => self.hold(byte),
            (_, ..0x20) => out.push(byte),
            (_, 0x7f..) => {}
            (State::Escape, b'[') if self.sequence == [ESC] => self.enter(State::Csi, byte),
            (State::Escape, b']') if self.sequence == [ESC] => self.enter(State::Osc, byte),
            (State::Escape, b'P' | b'X' | b'^' | b'_' | b'k') if self.sequence == [ESC] => {
                self.finish(false, out);
                self.state = State::Ignored { device: byte == b'P' };
            }
            (State::Csi, b'h' | b'l') => self.switch_modes(byte, out),
            (State::Escape | State::Csi, _) => {
                let passes = tmux_acts_on(&self.sequence[1..], byte);
                if passes {
                    self.unrevealed.observe(&self.sequence[1..], byte);
                }
                self.hold(byte);
                self.finish(passes, out);
            }
        }
    }

    /// One sequence can mix tmux's modes with others, so each that passes gets its own.
    fn switch_modes(&mut self, last: u8, out: &mut Vec<u8>) {
        let body = self.sequence.split_off(2);
        self.finish(false, out);
        let (mark, modes) = body.strip_prefix(b"?").map_or(("", &*body), |modes| ("?", modes));
        for mode in modes.split_str(";").filter_map(decimal::<u16>) {
            match (mark, mode) {
                // Asked for 80 or 132 columns, tmux keeps its width and clears the screen.
                ("?", 3) => put!(out, "\x1b[H\x1b[2J"),
                ("", 4 | 34)
                | ("?", 1 | 6 | 7 | 12 | 25 | 47 | 1000..=1006 | 1047 | 1049 | 2004 | 2026) => {
                    self.unrevealed.switch(mode, last == b'h');
                    put!(out, "\x1b[{mark}{mode}{}", char::from(last));
                }
                _ => {}
            }
        }
    }

    fn hold(&mut self, byte: u8) {
        if self.sequence.len() < MAX_SEQUENCE {
            self.sequence.push(byte);
        }
    }

    fn enter(&mut self, state: State, byte: u8) {
        self.state = state;
        self.hold(byte);
    }

    fn interrupt(&mut self, passes: bool, byte: u8, out: &mut Vec<u8>) {
        self.finish(passes, out);
        if byte == ESC {
            self.enter(State::Escape, byte);
        }
    }

    fn finish(&mut self, passes: bool, out: &mut Vec<u8>) {
        if passes && self.sequence.len() < MAX_SEQUENCE {
            out.extend_from_slice(&self.sequence[self.shown..]);
        } else if self.shown > 0 {
            out.push(CAN);
        }
        self.sequence.clear();
        (self.state, self.shown, self.opened) = (State::Ground, 0, None);
    }
}

/// Whether tmux acts on a sequence other than a mode's, given without its `ESC`.
fn tmux_acts_on(body: &[u8], last: u8) -> bool {
    let Some(body) = body.strip_prefix(b"[") else {
        return match body {
            b"" => b"78=>DEHMc".contains(&last),
            b"(" | b")" => b"0B".contains(&last),
            _ => body == b"#" && last == b'8',
        };
    };
    let numbers = |text: &[u8]| text.iter().all(|byte| (b'0'..=b';').contains(byte));
    match (body, last) {
        ([b'>', rest @ ..], b'm' | b'n') => numbers(rest),
        ([rest @ .., b' '], b'q') => numbers(rest),
        // Of the window operations, only those on the stack of titles ask nothing.
        ([b'2', b'2' | b'3', ..], b't') => numbers(body),
        _ => numbers(body) && b"m@ABCDEFGHJKLMPSTXZ`bdfgrsu".contains(&last),
    }
}

/// Whether an OSC is one that tmux knows, and asks for no colour and no clipboard.
fn tmux_obeys(body: &[u8]) -> bool {
    let mut fields = body.split_str(";");
    match fields.next().and_then(decimal::<u16>) {
        Some(0 | 2 | 7..=9 | 104 | 110..=112 | 133) => true,
        Some(4 | 10..=12 | 52) => fields.all(|field| field != b"?"),
        _ => false,
    }
}

#[cfg(test)]
mod tests;
