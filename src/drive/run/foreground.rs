//! Finds out whether a shell has the pane's terminal, without typing anything.

use bstr::ByteSlice;

use super::shell::Shell;
use crate::command::text::private_name;
use crate::command::{Access, Answer, Line, Operation, Plan, Spec, Step, catalogue};
use crate::drive::watch::Watch;
use crate::id::decimal;
use crate::{PaneId, Result, Version};

/// SIGTSTP in Linux's signal masks. A shell ignores it if it is interactive, and only then.
const SUSPEND: u64 = 1 << 19;
/// SIGURG, which a shell catches while it is in a run.
const URGENT: u64 = 1 << 22;

pub(super) enum Foreground {
    Shell,
    Other {
        name: String,
        /// It may have been run by a shell that is still starting.
        starting: bool,
    },
}

impl Foreground {
    pub(super) fn of(watch: &Watch) -> Result<Self> {
        let names = watch.client.send(Names(watch.pane));
        let leader = watch.client.send(ReadStat(watch.vitals.pid));
        let ((name, fresh), leader) = (names.wait()?, leader.wait()?);
        let is_shell = Shell::named(&name).is_some();
        if is_shell {
            // A script goes by the name of its shell too.
            let front = match leader {
                Some(stat) if stat.foreground != watch.vitals.pid => {
                    watch.client.call(ReadStat(stat.foreground))?
                }
                leader => leader,
            };
            if front.is_some_and(|stat| stat.in_run) {
                return Ok(Self::Other { name: "an earlier run".to_owned(), starting: false });
            }
            if front.is_none_or(|stat| stat.interactive) {
                return Ok(Self::Shell);
            }
        }
        let starting = fresh && {
            // A program that was started from a prompt has its name on the screen.
            let text = watch.screen()?.text();
            text.is_empty() || leader.is_none_or(|stat| stat.interactive) && !text.contains(&name)
        };
        Ok(Self::Other { name: if is_shell { format!("a {name} script") } else { name }, starting })
    }
}

/// The name of the foreground program, and whether the pane began as a shell and is still on its
/// first screen.
struct Names(PaneId);

impl Operation for Names {
    type Output = (String, bool);

    const SPEC: &'static Spec = &catalogue::RUN;

    fn plan(&self, _: Version) -> Result<Plan> {
        let format =
            "#{history_size}#{alternate_on}\t#{pane_current_command}\t#{pane_start_command}";
        Ok(Step::on("display-message", self.0, Access::Read)
            .flag("-p")
            .data(format)
            .unruly()
            .into())
    }

    fn decode(self, answer: Answer) -> Result<Self::Output> {
        let reply = answer.reply()?;
        let text = reply.text();
        let mut fields = text.trim_end_matches('\n').splitn(3, '\t');
        let [place, name, start] = [(); 3].map(|()| fields.next().unwrap_or_default());
        let as_shell =
            start.is_empty() || start.split(' ').any(|word| Shell::named(word).is_some());
        Ok((name.to_owned(), place == "00" && as_shell))
    }
}

#[derive(Clone, Copy)]
struct Stat {
    /// The leader of the process group that has the terminal.
    foreground: u32,
    interactive: bool,
    in_run: bool,
}

/// Has the server read `/proc/PID/stat`, so it works remotely and starts no process. It gives
/// `None` where there is no such file.
struct ReadStat(u32);

impl Operation for ReadStat {
    type Output = Option<Stat>;

    const SPEC: &'static Spec = &catalogue::RUN;

    fn plan(&self, _: Version) -> Result<Plan> {
        let buffer = private_name();
        let step = |name| Step::new(name).option("-b", &buffer);
        let load = step("load-buffer").data(format!("/proc/{}/stat", self.0)).unruly();
        Ok(Line::from([load, step("show-buffer"), step("delete-buffer")]).into())
    }

    fn decode(self, answer: Answer) -> Result<Option<Stat>> {
        let read = || {
            let reply = answer.reply().ok()?;
            // The fields are counted from the end of the name, which may hold anything.
            let fields: Vec<_> = reply.bytes().rsplit_once_str(") ")?.1.split_str(" ").collect();
            let interactive = decimal::<u64>(fields.get(30)?)? & SUSPEND != 0;
            let in_run = decimal::<u64>(fields.get(31)?)? & URGENT != 0;
            Some(Stat { foreground: decimal(fields.get(5)?)?, interactive, in_run })
        };
        Ok(read())
    }
}
