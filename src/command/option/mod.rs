//! Options, and what tmux keeps as options: hooks and the status line.

mod get;
mod hook;
mod set;
mod shortcuts;
mod table;

pub use get::{GetOption, ListOptions};
pub use hook::{Hook, ListHooks, SetHook};
pub use set::SetOption;
pub use shortcuts::{SetHistoryLimit, SetMouse, SetStatus, SynchronizePanes};

use table::{Kind, Level};

use super::text::escape_format;
use super::{Access, Plan, Reach, Slot, Step};
use crate::id::decimal;
use crate::{Error, ErrorKind, PaneId, Result, SessionId, Version, WindowId};

/// Where an option or a hook is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The server's own options.
    Server,
    /// The defaults of every session. A built-in option of any other kind may be named here too,
    /// as with tmux's `-g`.
    Global,
    /// The defaults of every window and pane.
    GlobalWindow,
    /// One session.
    Session(SessionId),
    /// One window, and the defaults of its panes.
    Window(WindowId),
    /// One pane.
    Pane(PaneId),
}

super::target::from_ids!(Scope);

impl Scope {
    fn step(self, name: &'static str, access: Access) -> Step {
        match self {
            Self::Server => Step::new(name).flag("-s"),
            Self::Global => Step::new(name).flag("-g"),
            Self::GlobalWindow => Step::new(name).flag("-gw"),
            Self::Session(id) => Step::new(name).target(Slot::new(id, access)),
            Self::Window(id) => Step::on(name, id, access).flag("-w"),
            Self::Pane(id) => Step::on(name, id, access).flag("-p"),
        }
    }

    fn is_global(self) -> bool {
        matches!(self, Self::Server | Self::Global | Self::GlobalWindow)
    }

    /// The plan for a change at this scope.
    fn change(self, plan: impl Into<Plan>) -> Plan {
        plan.into().reaching(if self.is_global() { Reach::Global } else { Reach::Targets })
    }

    fn holds(self, level: Level) -> bool {
        match self {
            Self::Global => true,
            Self::Server => level == Level::Server,
            Self::Session(_) => level == Level::Session,
            Self::GlobalWindow | Self::Window(_) => matches!(level, Level::Window | Level::Pane),
            Self::Pane(_) => level == Level::Pane,
        }
    }
}

/// The exact name of an option that exists at some scope, perhaps with an index as in `name[2]`.
struct Name<'a> {
    whole: &'a str,
    base: &'a str,
    /// None for a user's `@option`, and for one that is newer than this crate.
    kind: Option<Kind>,
}

impl<'a> Name<'a> {
    fn check(name: &'a [u8], scope: Scope, version: Version) -> Result<Self> {
        let whole = super::name::check_name("an option's name", name)?;
        let indexed = whole.strip_suffix(']').and_then(|rest| rest.split_once('['));
        let indexed = indexed.filter(|(_, index)| decimal::<i32>(index.as_bytes()).is_some());
        let base = indexed.map_or(whole, |(base, _)| base);
        if !base.bytes().all(|byte| byte.is_ascii_graphic() && !br"[\*$".contains(&byte)) {
            let rule = r"printable ASCII, with no space, `[`, `\`, `*` or `$`";
            return Err(Error::invalid(format!("an option's name must be {rule}")));
        }
        let Some((kind, level, since)) = table::look_up(base, version) else {
            if (base.starts_with('@') && indexed.is_none()) || version.is_unexplored() {
                return Ok(Self { whole, base, kind: None });
            }
            let message = format!("no option or hook is named {whole:?}");
            return Err(Error::new(ErrorKind::NotFound, message));
        };
        version.require(since, base)?;
        if !scope.holds(level) {
            let owner = ["the server", "a session", "a window", "a window or pane"][level as usize];
            return Err(Error::invalid(format!("{base} belongs to {owner}")));
        }
        if indexed.is_some() && matches!(kind, Kind::Plain | Kind::Text) {
            return Err(Error::invalid(format!("{base} is not an array")));
        }
        Ok(Self { whole, base, kind: Some(kind) })
    }

    /// tmux expands the name as a format.
    fn arg(&self) -> Vec<u8> {
        escape_format(self.whole.as_bytes())
    }
}
