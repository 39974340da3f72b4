//! The output of the last command, by the marks that a shell leaves in tmux's history.

use crate::command::{Access, Answer, Operation, Plan, Spec, Step, catalogue};
use crate::{Pane, PaneId, Result, Version};

struct LastOutput(PaneId);

impl Operation for LastOutput {
    type Output = Option<String>;

    const SPEC: &'static Spec = &catalogue::LAST_OUTPUT;

    fn plan(&self, version: Version) -> Result<Plan> {
        version.require(Version::LINE_FLAGS, "reading a shell's prompt marks")?;
        Ok(Step::on("capture-pane", self.0, Access::Read).flag("-pFNT").flag("-S-").unruly().into())
    }

    fn decode(self, answer: Answer) -> Result<Option<String>> {
        let reply = answer.reply()?;
        let text = reply.text();
        // Each row follows its flags: O where output starts, P for a prompt, W if it wraps.
        let rows: Vec<_> = text.lines().filter_map(|row| row.split_once(' ')).collect();
        let start = rows.iter().rposition(|(flags, _)| flags.contains('O'));
        Ok(start.map(|start| {
            let mut output = String::new();
            for (flags, row) in rows[start..].iter().take_while(|(flags, _)| !flags.contains('P')) {
                output.extend([*row, if flags.contains('W') { "" } else { "\n" }]);
            }
            output.trim_end_matches('\n').to_owned()
        }))
    }
}

impl Pane {
    /// What the pane's last command printed, whoever typed it, as far as the history reaches.
    ///
    /// This needs tmux 3.7, and gives `None` unless the shell marks its prompts with OSC 133.
    pub fn last_output(&self) -> Result<Option<String>> {
        self.client().call(LastOutput(self.id()))
    }
}
