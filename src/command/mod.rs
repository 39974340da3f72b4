//! Commands as values, with no I/O.
//!
//! Each is an [`Operation`], which a client can call, pipeline, batch or await. Text arrives
//! literally or is refused; only a [`Format`] is ever expanded.

mod arrange;
mod attachment;
mod buffer;
mod caller;
mod capture;
pub(crate) mod catalogue;
mod channel;
mod create;
mod delivery;
mod environment;
pub(crate) mod explain;
mod field;
mod geometry;
mod info;
mod input;
mod key;
mod kill;
mod list;
pub(crate) mod name;
mod operation;
mod option;
mod plan;
mod program;
mod query;
mod raw;
mod relocate;
mod removal;
mod rename;
mod respawn;
pub(crate) mod row;
mod select;
mod spec;
pub(crate) mod startup;
mod step;
mod target;
pub(crate) mod text;
mod tree;
mod workspace;

pub use arrange::{Arrangement, ResizePane, ResizeWindow, SelectLayout, ZoomPane};
pub use attachment::{
    PauseOutput, ResumeOutput, SetClientSize, Subscribe, SwitchClient, Unsubscribe, Watch,
};
pub use buffer::{BufferInfo, DeleteBuffer, GetBuffer, ListBuffers, SetBuffer};
pub use caller::Caller;
pub use capture::Capture;
pub use channel::{SignalChannel, WaitForChannel};
pub use create::{NewSession, NewWindow, Placement, Split};
pub use environment::{ListEnvironment, SetEnvironment, Variable};
pub use field::Field;
pub use geometry::{Direction, Size};
pub use info::{ClientInfo, PaneInfo, ServerInfo, SessionInfo, WindowInfo};
pub use input::{Paste, Press, SendBytes, SendText};
pub use key::Key;
pub use kill::{ClearHistory, KillPane, KillServer, KillSession, KillWindow};
pub use list::{
    FindSession, FindWindow, GetPane, GetServer, GetSession, GetWindow, ListClients, ListPanes,
    ListSessions, ListWindows,
};
pub use operation::Operation;
pub use option::{
    GetOption, Hook, ListHooks, ListOptions, Scope, SetHistoryLimit, SetHook, SetMouse, SetOption,
    SetStatus, SynchronizePanes,
};
pub use program::Program;
pub use query::{Expand, Fields, ListFields};
pub use raw::Command;
pub use relocate::{
    BreakPane, JoinPane, LinkWindow, MoveWindow, SwapPane, SwapWindow, UnlinkWindow,
};
pub use rename::{RenameSession, RenameWindow, SetPaneTitle};
pub use respawn::{RespawnPane, RespawnWindow};
pub use select::{LeaveMode, SelectPane, SelectWindow};
pub use spec::{Effect, Spec, Toolset};
pub use target::Target;
pub use text::{Arg, Format};
pub use tree::{GetTree, SessionTree, Tree, WindowTree};
pub use workspace::{Ensured, Workspace};

pub(crate) use caller::Whereabouts;
pub(crate) use input::PasteLines;
pub(crate) use kill::windows_outside;
pub(crate) use operation::Answer;
pub(crate) use plan::{Line, Plan};
pub(crate) use program::check_size;
pub(crate) use removal::ends_a_session;
pub(crate) use spec::Reach;
pub(crate) use step::Step;
pub(crate) use target::{Access, Slot, from_ids};
