//! Paste buffers, which belong to the whole server.

use std::time::SystemTime;

use bstr::ByteSlice;

use super::name::check_quotable;
use super::operation::action;
use super::row::{Cells, Row, row};
use super::text::{Text, escape_operand, unescape};
use super::{Answer, Arg, Operation, Plan, Spec, Step, catalogue};
use crate::{Error, ErrorKind, Result, Version};

fn buffer_name(name: &[u8]) -> Result<&str> {
    let name = check_quotable("a buffer's name", name)?;
    if name.is_empty() || name.contains('\\') {
        return Err(Error::invalid("a buffer's name cannot be empty or hold a backslash"));
    }
    Ok(name)
}

fn on_buffer(command: &'static str, name: &[u8]) -> Result<Step> {
    Ok(Step::new(command).option("-b", buffer_name(name)?))
}

/// Prints the size of the buffer with this name, if there is one.
fn size_of(name: &[u8]) -> Step {
    let mut step = Step::new("list-buffers").rows("#{buffer_size}");
    step.keep_rows(&format!("#{{==:#{{buffer_name}},{}}}", escape_operand(name).as_bstr()));
    step
}

/// Makes or replaces a buffer.
#[derive(Clone, Debug)]
pub struct SetBuffer(Text, Text);

impl SetBuffer {
    /// The content cannot be empty or hold NUL.
    pub fn new(name: impl Arg, content: impl Arg) -> Self {
        Self(Text::new(name), Text::new(content))
    }

    fn lines(&self, _: Version) -> Result<Step> {
        if self.1.is_empty() {
            return Err(Error::invalid("tmux cannot keep an empty buffer"));
        }
        Ok(on_buffer("set-buffer", &self.0)?.data(&self.1))
    }
}

action!(SetBuffer, SET_BUFFER);

/// Reads a buffer's exact content. From tmux 3.4, one that holds NUL cannot be read.
#[derive(Clone, Debug)]
pub struct GetBuffer(Text);

impl GetBuffer {
    /// The name must be exact.
    pub fn named(name: impl Arg) -> Self {
        Self(Text::new(name))
    }
}

impl Operation for GetBuffer {
    type Output = Vec<u8>;
    const SPEC: &'static Spec = &catalogue::GET_BUFFER;

    fn plan(&self, _: Version) -> Result<Plan> {
        Ok([size_of(&self.0), on_buffer("show-buffer", &self.0)?.unruly()].into())
    }

    fn decode(self, answer: Answer) -> Result<Vec<u8>> {
        let escaped = answer.version.escapes_buffers();
        let reply = answer.reply()?;
        let (size, shown) = reply.bytes().split_once_str("\n").unwrap_or_default();
        let shown = shown.strip_suffix(b"\n").unwrap_or(shown);
        let content = if escaped { unescape(shown) } else { shown.into() };
        if size != content.len().to_string().as_bytes() {
            let message = "this tmux shows a buffer only up to its first NUL";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(content.into_owned())
    }
}

/// Deletes a buffer.
#[derive(Clone, Debug)]
pub struct DeleteBuffer(Text);

impl DeleteBuffer {
    /// The name must be exact.
    pub fn named(name: impl Arg) -> Self {
        Self(Text::new(name))
    }
}

/// Up to 3.3a, deleting a buffer that does not exist deletes the newest one. So it is made first.
pub(super) fn delete(name: &str) -> [Step; 2] {
    let on = |command| Step::new(command).option("-b", name);
    [on("set-buffer").data("-"), on("delete-buffer")]
}

impl Operation for DeleteBuffer {
    type Output = ();
    const SPEC: &'static Spec = &catalogue::DELETE_BUFFER;

    fn plan(&self, _: Version) -> Result<Plan> {
        Ok(super::Line::from(size_of(&self.0)).then(delete(buffer_name(&self.0)?)).into())
    }

    fn decode(self, answer: Answer) -> Result<()> {
        if answer.reply()?.bytes().is_empty() {
            let message = format!("no buffer is named {:?}", self.0.as_bstr());
            return Err(Error::new(ErrorKind::NotFound, message));
        }
        Ok(())
    }
}

row! {
    /// A paste buffer.
    pub struct BufferInfo {
        /// Its length in bytes.
        size: usize = parse "#{buffer_size}",
        /// Its name.
        name: String = text "#{q:buffer_name}",
        /// When it was made.
        created: SystemTime = time "#{buffer_created}",
    }
}

/// Lists the buffers, newest first.
#[derive(Clone, Copy, Debug)]
pub struct ListBuffers;

impl Operation for ListBuffers {
    type Output = Vec<BufferInfo>;
    const SPEC: &'static Spec = &catalogue::LIST_BUFFERS;

    fn plan(&self, _: Version) -> Result<Plan> {
        Ok(Step::new("list-buffers").rows(BufferInfo::FORMAT).into())
    }

    fn decode(self, answer: Answer) -> Result<Vec<BufferInfo>> {
        Cells::all(answer)
    }
}
