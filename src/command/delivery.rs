//! Turns input into guarded lines.
//!
//! Long runs go through a private buffer, which is fast but cannot hold NUL. NUL and short runs go
//! through `send-keys -H`, which sends no notification and leaves nothing to clean up.

use std::mem;

use super::text::{Text, private_name};
use super::{Access, Answer, Key, Line, Plan, Slot, Step, buffer};
use crate::{ErrorKind, PaneId, Result, Version};

/// The shortest run that is worth a buffer.
const SHORTEST_PASTE: usize = 48;
/// tmux keeps its last thousand commands in a log, so none should be large.
const LONGEST_PASTE: usize = 32 << 10;
/// tmux takes quadratic time over the words of a command, and over the commands of a line.
const KEYS_PER_COMMAND: usize = 128;
/// It also searches an unfinished line from its start after each read.
const PIECES_PER_LINE: usize = 4;
/// How much of the input is remembered as a possible echo.
const ECHO: usize = 64 << 10;

const PARTWAY: &str = "stopped taking input part of the way through";

pub(super) struct Delivery {
    pane: PaneId,
    version: Version,
    plan: Plan,
    line: Line,
    pieces: usize,
    /// Names the buffer, and the hidden variable that counts finished lines.
    private: Option<String>,
}

impl Delivery {
    pub(super) fn new(pane: PaneId, version: Version) -> Self {
        let (plan, line) = Default::default();
        Self { pane, version, plan, line, pieces: 0, private: None }
    }

    pub(super) fn bytes(&mut self, mut bytes: &[u8]) {
        self.echo(bytes);
        while !bytes.is_empty() {
            let run = |from: usize, limit| {
                bytes[from..].iter().take(limit).take_while(|&&byte| byte != 0).count()
            };
            let mut length = run(0, LONGEST_PASTE);
            if length >= SHORTEST_PASTE {
                self.through_buffer(&bytes[..length], "-r");
            } else if let nuls @ SHORTEST_PASTE.. =
                bytes.iter().take(LONGEST_PASTE).take_while(|&&byte| byte == 0).count()
            {
                length = nuls;
                self.send_keys(self.keys_step().flag("-H").number("-N", Some(nuls)).arg("0"));
            } else {
                let most = bytes.len().min(KEYS_PER_COMMAND);
                length =
                    (1..most).find(|&at| run(at, SHORTEST_PASTE) == SHORTEST_PASTE).unwrap_or(most);
                let hex = bytes[..length].iter().map(|byte| format!("{byte:x}"));
                self.send_keys(self.keys_step().flag("-H").args(hex));
            }
            bytes = &bytes[length..];
        }
    }

    pub(super) fn keys(&mut self, keys: &[Key]) -> Result<()> {
        let echo: String = keys.iter().map(|key| key.typed().unwrap_or('\n')).collect();
        self.echo(echo.as_bytes());
        if let Some(key) = keys.iter().find(|key| key.is_extended()) {
            self.version.require(Version::REPORTS_KEY_MODE, &format!("the key {key}"))?;
            let reason = format!("the program in {} has not asked for keys like {key}", self.pane);
            let classic = "#{==:#{pane_key_mode},VT10x}";
            self.line.steps.push(Step::refuse_if(
                Some(self.slot()),
                classic,
                ErrorKind::Unsupported,
                reason,
            ));
        }
        for keys in keys.chunks(KEYS_PER_COMMAND) {
            self.send_keys(self.keys_step().args(keys.iter().map(Key::to_string)));
        }
        Ok(())
    }

    pub(super) fn paste(&mut self, text: &[u8], mode: &'static str) {
        self.echo(text);
        if !text.is_empty() {
            self.through_buffer(text, mode);
        }
    }

    pub(super) fn finish(mut self) -> Plan {
        if self.pieces == 0 {
            self.guard();
        }
        let chained = !self.plan.lines.is_empty();
        let plan = self.plan.then(self.line);
        let Some(name) = self.private else { return plan };
        let clean_up = Line::from(buffer::delete(&name));
        let forget = || Step::new("set-environment").flag("-gu").arg(&name);
        plan.then(clean_up.then(chained.then(forget)))
    }

    /// The first failure. Once a line has been delivered, a retry would repeat it.
    pub(super) fn outcome(answer: Answer) -> Result<()> {
        // The last of several lines is clean-up.
        let sending = answer.replies.len().saturating_sub(1).max(1);
        answer.lines().take(sending).enumerate().try_for_each(|(index, line)| {
            line.map(drop).map_err(|error| {
                let blocks = error.reply().map_or(0, |reply| reply.blocks().len());
                let partly = match error.kind() {
                    _ if index > 0 => true,
                    ErrorKind::PaneUnavailable => error.to_string().ends_with(PARTWAY),
                    // The pane is first looked for right after the first `set-buffer`.
                    ErrorKind::NotFound => blocks > 2,
                    _ => error.may_have_run(),
                };
                error.with_may_have_run(partly)
            })
        })
    }

    fn slot(&self) -> Slot {
        Slot::new(self.pane, Access::Input)
    }

    fn keys_step(&self) -> Step {
        Step::new("send-keys").target(self.slot())
    }

    fn private(&mut self) -> String {
        self.private.get_or_insert_with(private_name).clone()
    }

    fn echo(&mut self, bytes: &[u8]) {
        self.plan.typed = Some((self.pane, Text::new(&bytes[..bytes.len().min(ECHO)])));
    }

    fn through_buffer(&mut self, bytes: &[u8], mode: &'static str) {
        self.make_room();
        let name = self.private();
        self.line.steps.push(Step::new("set-buffer").option("-b", &name).data(bytes));
        self.guard();
        let paste = Step::new("paste-buffer").target(self.slot()).option("-b", &name).flag(mode);
        self.line.steps.push(paste.flag_if(self.version.sanitizes_pastes(), "-S"));
    }

    /// Keys reach every synchronized pane, so this one steps out of line while it gets them.
    fn send_keys(&mut self, keys: Step) {
        self.make_room();
        self.guard();
        let slot = self.slot();
        let set = |flags| Step::new("set-option").target(slot).flag(flags).arg("synchronize-panes");
        let rejoin =
            Step::branch(Some(slot), "#{?pane_synchronized,0,1}", set("-p").arg("on"), None);
        let apart = [set("-p").arg("off"), keys.clone(), set("-pu"), rejoin];
        self.line.steps.push(Step::branch(
            Some(slot),
            "#{pane_synchronized}",
            apart,
            Some(keys.into()),
        ));
    }

    /// Stands directly before each piece, since a hook can let other clients in between two.
    fn guard(&mut self) {
        let (pane, slot) = (self.pane, Some(self.slot()));
        let refuse = |condition: &str, state: &str| {
            Step::refuse_if(
                slot,
                condition,
                ErrorKind::PaneUnavailable,
                format!("pane {pane} {state}"),
            )
        };
        if self.pieces == 0 {
            self.line.steps.extend([
                refuse("#{pane_dead}", "is dead"),
                refuse("#{pane_in_mode}", "is in copy mode or another mode"),
                refuse("#{pane_input_off}", "has its input turned off"),
            ]);
        } else {
            let unready = "#{!=:#{pane_dead}#{pane_in_mode}#{pane_input_off},000}";
            self.line.steps.push(refuse(unready, PARTWAY));
        }
        self.pieces += 1;
    }

    /// Starts a new line when this one is full. It runs only if the one before ran to its end.
    fn make_room(&mut self) {
        if self.pieces == 0 || !self.pieces.is_multiple_of(PIECES_PER_LINE) {
            return;
        }
        let (name, count) = (self.private(), self.pieces.to_string());
        let done = Step::new("set-environment").flag("-gh").arg(&name).arg(&count);
        self.plan.lines.push(mem::take(&mut self.line).then(done));
        let broken = format!("#{{!=:#{{{name}}},{count}}}");
        let reason = "an earlier part of the input failed";
        self.line.steps.push(Step::refuse_if(None, broken, ErrorKind::PaneUnavailable, reason));
    }
}
