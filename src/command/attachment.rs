//! This connection's own state: its session, size, subscriptions and flow of output.

use super::operation::action;
use super::program::check_size;
use super::text::Text;
use super::{Access, Arg, Field, Format, Line, Plan, Reach, Slot, Step, Target};
use crate::{Error, ErrorKind, PaneId, Result, SessionId, Version, WindowId};

fn refresh() -> Step {
    Step::new("refresh-client")
}

/// Attaches this connection to another session, whose panes' output it then gets.
#[derive(Clone, Copy, Debug)]
pub struct SwitchClient(pub SessionId);

impl SwitchClient {
    fn lines(&self, _: Version) -> Result<Line> {
        // Without `-E`, tmux rewrites the session's environment from this client's.
        Ok(Line::from(Step::on("switch-client", self.0, Access::Read).flag("-E")).alone())
    }
}

action!(SwitchClient, SWITCH_CLIENT);

/// Gives this client a size, which then counts for the attached session's windows as a terminal's
/// size does. Until then it counts for nothing.
#[derive(Clone, Copy, Debug)]
pub struct SetClientSize {
    cols: u16,
    rows: u16,
    window: Option<WindowId>,
}

impl SetClientSize {
    /// Each of `cols` and `rows` is from 1 to 10,000.
    pub fn new(cols: u16, rows: u16) -> Self {
        Self { cols, rows, window: None }
    }

    /// Gives the size for one window alone, which caps it for every client. Needs tmux 3.3.
    #[must_use]
    pub fn window(self, window: WindowId) -> Self {
        Self { window: Some(window), ..self }
    }

    fn lines(&self, version: Version) -> Result<Line> {
        let Self { cols, rows, window } = *self;
        check_size(cols, rows)?;
        let Some(window) = window else {
            let step = refresh().option("-f", "!ignore-size");
            return Ok(step.option("-C", format!("{cols}x{rows}")).into());
        };
        version.require(Version::SIZES_ONE_WINDOW, "a size for one window")?;
        let size = refresh().option("-C", format!("{window}:{cols}x{rows}"));
        Ok([Step::exists(Slot::new(window, Access::Arrange)), size].into())
    }
}

action!(SetClientSize, SET_CLIENT_SIZE);

/// Stops a pane's output for this connection. The program runs on, and what it prints is not kept.
#[derive(Clone, Copy, Debug)]
pub struct PauseOutput(pub PaneId);

impl PauseOutput {
    // Never `off`, which can crash the server.
    fn lines(&self, _: Version) -> Result<Line> {
        Ok(flow(self.0, "pause"))
    }
}

action!(PauseOutput, PAUSE_OUTPUT);

/// Lets a paused pane's new output through again.
#[derive(Clone, Copy, Debug)]
pub struct ResumeOutput(pub PaneId);

impl ResumeOutput {
    fn lines(&self, _: Version) -> Result<Line> {
        Ok(flow(self.0, "continue"))
    }
}

action!(ResumeOutput, RESUME_OUTPUT);

fn flow(pane: PaneId, state: &str) -> Line {
    let change = refresh().option("-A", format!("{pane}:{state}"));
    [Step::exists(Slot::new(pane, Access::Read)), change].into()
}

/// What a subscription watches, in the attached session.
///
/// The last three need tmux 3.7: before it, they can crash the server as the session ends. A
/// window's format can loop over the rest instead, as in `#{W:#{P:#{pane_title} }}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    /// One window.
    Window(WindowId),
    /// One pane, for as long as its program runs.
    Pane(PaneId),
    /// The session.
    Session,
    /// Each window.
    AllWindows,
    /// Each pane.
    AllPanes,
}

super::target::from_ids!(Watch: Window(WindowId), Pane(PaneId));

/// Has tmux report a value within a second, and again whenever it has changed, as a
/// [`Notification`](crate::protocol::Notification). It replaces a subscription of the same name.
#[derive(Clone, Debug)]
pub struct Subscribe {
    name: Text,
    watch: Watch,
    value: Watched,
}

#[derive(Clone, Debug)]
enum Watched {
    Field(Field),
    Format(Format),
}

impl Subscribe {
    /// Watches a field. The name is made of ASCII letters, digits, `-` and `_`.
    pub fn field(name: impl Arg, watch: impl Into<Watch>, field: Field) -> Self {
        Self { name: Text::new(name), watch: watch.into(), value: Watched::Field(field) }
    }

    /// Watches a format.
    pub fn format(name: impl Arg, watch: impl Into<Watch>, format: Format) -> Self {
        Self { name: Text::new(name), watch: watch.into(), value: Watched::Format(format) }
    }

    fn lines(&self, version: Version) -> Result<Plan> {
        let (format, reach) = match &self.value {
            // A raw LF in a value would spill out of its notification.
            Watched::Field(field) => {
                (Text::new(format!("#{{s/\n/ /:{}}}", field.name_in(version)?)), Reach::Targets)
            }
            Watched::Format(format) => (format.0.clone(), Reach::Server),
        };
        let wide = |what: &str| {
            version.require(Version::WATCHES_SESSIONS, "watching more than one window or pane")?;
            Ok::<_, Error>((Line::default(), what.to_owned(), Reach::Session))
        };
        let (checks, what, span) = match self.watch {
            Watch::Window(id) => (in_attached_session(id.into()), id.to_string(), Reach::Targets),
            Watch::Pane(id) => (in_attached_session(id.into()), id.to_string(), Reach::Targets),
            Watch::Session => wide("")?,
            Watch::AllWindows => wide("@*")?,
            Watch::AllPanes => wide("%*")?,
        };
        let value = [subscription_name(&self.name)?, what.as_bytes(), &format].join(&b':');
        Ok(Plan::from(checks.then(refresh().subscription(value))).reaching(reach.max(span)))
    }
}

action!(Subscribe, SUBSCRIBE);

/// tmux would accept any other target, and never report on it.
fn in_attached_session(target: Target) -> Line {
    let outside =
        format!("#{{?#{{m:*{target} *,#{{W:#{{window_id}} #{{P:#{{pane_id}} }}}}}},0,1}}");
    let reason = format!("{target} is not in the attached session");
    let inside = Step::refuse_if(None, outside, ErrorKind::NotFound, reason);
    [Step::exists(Slot::new(target, Access::Read)), inside].into()
}

/// Ends a subscription, if there is one of this name.
#[derive(Clone, Debug)]
pub struct Unsubscribe(Text);

impl Unsubscribe {
    /// The name that it was given.
    pub fn named(name: impl Arg) -> Self {
        Self(Text::new(name))
    }

    /// For a client that has never subscribed, tmux stops a timer that it has not set up, and
    /// crashes. So the subscription is made first, to a pane that will never exist.
    fn lines(&self, _: Version) -> Result<Line> {
        let name = subscription_name(&self.0)?;
        let make = [name, format!(":%{}:", i32::MAX).as_bytes()].concat();
        Ok([make, name.to_vec()].map(|value| refresh().subscription(value)).into())
    }
}

action!(Unsubscribe, UNSUBSCRIBE);

fn subscription_name(name: &[u8]) -> Result<&[u8]> {
    if name.is_empty()
        || !name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
    {
        return Err(Error::invalid(
            "a subscription's name is made of letters, digits, `-` and `_`",
        ));
    }
    Ok(name)
}
