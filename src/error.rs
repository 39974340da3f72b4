//! The crate's one error type.

use std::any::Any;
use std::sync::Arc;
use std::{fmt, io};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a form to branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ErrorKind {
    /// The time allowed ran out. The connection is still usable.
    Timeout,
    /// The caller cancelled a wait.
    Cancelled,
    /// The connection has ended, or could not be made.
    Disconnected,
    /// A session, window, pane, program, directory or other named thing does not exist.
    NotFound,
    /// The name or index is taken.
    AlreadyExists,
    /// An argument cannot reach tmux as it is.
    InvalidInput,
    /// The client's policy does not allow the operation.
    Refused,
    /// The pane is dead, in a mode, busy with another program, or has its input off.
    PaneUnavailable,
    /// This tmux, or this kind of connection, lacks the feature.
    Unsupported,
    /// A stated limit was passed.
    TooLarge,
    /// tmux reported a failure that no other kind describes.
    Tmux,
    /// tmux's answer could not be read with certainty.
    Protocol,
    /// The operating system reported a failure.
    Io,
}

/// A failure, with its cause in tmux's own words where tmux gave any.
#[derive(Clone)]
pub struct Error(Box<Inner>);

#[derive(Clone)]
struct Inner {
    kind: ErrorKind,
    message: String,
    /// Text from a pane or a caller, which `Display` adds and `Debug` does not.
    appendix: String,
    may_have_run: bool,
    detail: Option<Arc<dyn Any + Send + Sync>>,
}

impl Error {
    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether some of the operation may have taken effect, or may yet.
    ///
    /// When this is false, a retry cannot do anything twice.
    pub fn may_have_run(&self) -> bool {
        self.0.may_have_run
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Inner {
            kind,
            message: message.into(),
            appendix: String::new(),
            may_have_run: false,
            detail: None,
        }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    pub(crate) fn protocol(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Protocol, message)
    }

    pub(crate) fn io(doing: impl fmt::Display, cause: impl Into<io::Error>) -> Self {
        let cause = cause.into();
        let kind = match cause.kind() {
            io::ErrorKind::NotFound => ErrorKind::NotFound,
            _ => ErrorKind::Io,
        };
        Self::new(kind, format!("cannot {doing}: {cause}"))
    }

    /// tmux has no error codes, so the kind is read from its words.
    pub(crate) fn tmux(words: &[u8]) -> Self {
        const KINDS: [(&str, ErrorKind); 8] = [
            ("can't find ", ErrorKind::NotFound),
            ("no such ", ErrorKind::NotFound),
            ("no sessions", ErrorKind::NotFound),
            ("no current target", ErrorKind::NotFound),
            ("no buffer", ErrorKind::NotFound),
            ("unknown buffer", ErrorKind::NotFound),
            ("duplicate session", ErrorKind::AlreadyExists),
            ("index in use", ErrorKind::AlreadyExists),
        ];
        let message = String::from_utf8_lossy(words.trim_ascii_end());
        let known = KINDS.iter().find(|(start, _)| message.starts_with(start));
        Self::new(known.map_or(ErrorKind::Tmux, |(_, kind)| *kind), message)
    }

    pub(crate) fn with_may_have_run(mut self, may_have_run: bool) -> Self {
        self.0.may_have_run = may_have_run;
        self
    }

    pub(crate) fn with_appendix(mut self, appendix: String) -> Self {
        self.0.appendix = appendix;
        self
    }

    /// Lets `Debug` show the appendix too, as a failed test should.
    pub(crate) fn with_appendix_in_debug(mut self) -> Self {
        let appendix = std::mem::take(&mut self.0.appendix);
        self.0.message += &appendix;
        self
    }

    pub(crate) fn reworded(mut self, kind: ErrorKind, message: String) -> Self {
        (self.0.kind, self.0.message) = (kind, message);
        self
    }

    /// Attaches a value of a later layer, which offers its own accessor for it.
    pub(crate) fn with_detail(mut self, detail: impl Any + Send + Sync) -> Self {
        self.0.detail = Some(Arc::new(detail));
        self
    }

    pub(crate) fn detail<T: Any>(&self) -> Option<&T> {
        self.0.detail.as_deref()?.downcast_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.message, self.0.appendix)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.0.kind, self.0.message)
    }
}

impl std::error::Error for Error {}

// A detail is never changed once attached, so no panic can leave it half written.
impl std::panic::UnwindSafe for Error {}
impl std::panic::RefUnwindSafe for Error {}
