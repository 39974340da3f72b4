//! Input for a pane's program.
//!
//! It reaches that pane alone, even where panes are synchronized. A pane that is dead, in a mode
//! or has its input off gives `PaneUnavailable`.

use bstr::ByteSlice;

use super::delivery::Delivery;
use super::text::Text;
use super::{Answer, Arg, Key, Operation, Plan, Spec, catalogue};
use crate::{Error, PaneId, Result, Version};

/// Defines an operation whose `deliver` method fills a [`Delivery`].
macro_rules! input {
    ($command:ty, $spec:ident) => {
        impl Operation for $command {
            type Output = ();
            const SPEC: &'static Spec = &catalogue::$spec;

            fn plan(&self, version: Version) -> Result<Plan> {
                let mut delivery = Delivery::new(self.0, version);
                self.deliver(&mut delivery)?;
                Ok(delivery.finish())
            }

            fn decode(self, answer: Answer) -> Result<()> {
                Delivery::outcome(answer)
            }
        }
    };
}

/// Sends exact bytes, of any value and length.
///
/// A terminal in canonical mode keeps only the first 4,095 bytes of a line, or 1,023 on macOS.
#[derive(Clone, Debug)]
pub struct SendBytes(PaneId, Text);

impl SendBytes {
    /// Sends these bytes to this pane.
    pub fn new(pane: PaneId, bytes: impl AsRef<[u8]>) -> Self {
        Self(pane, Text::new(bytes.as_ref()))
    }

    fn deliver(&self, delivery: &mut Delivery) -> Result<()> {
        delivery.bytes(&self.1);
        Ok(())
    }
}

input!(SendBytes, SEND_BYTES);

/// Types text. No word in it is taken for a key's name; `\r` is what Enter sends.
#[derive(Clone, Debug)]
pub struct SendText(PaneId, Text);

impl SendText {
    /// Types this text into this pane.
    pub fn new(pane: PaneId, text: impl AsRef<str>) -> Self {
        Self(pane, Text::new(text.as_ref()))
    }

    fn deliver(&self, delivery: &mut Delivery) -> Result<()> {
        delivery.bytes(&self.1);
        Ok(())
    }
}

input!(SendText, SEND_TEXT);

/// Presses keys, each encoded as the program's present modes require.
///
/// A key with no classic encoding, such as `S-Enter`, needs tmux 3.5 and a program that has asked
/// for extended keys. Otherwise it is an error, where tmux would type its name or drop it.
#[derive(Clone)]
pub struct Press(PaneId, Vec<Key>);

impl Press {
    /// Presses these keys in this pane, in order.
    pub fn new(pane: PaneId, keys: impl IntoIterator<Item = Key>) -> Self {
        Self(pane, keys.into_iter().collect())
    }

    fn deliver(&self, delivery: &mut Delivery) -> Result<()> {
        delivery.keys(&self.1)
    }
}

input!(Press, PRESS);

impl std::fmt::Debug for Press {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Press({}, <{} keys>)", self.0, self.1.len())
    }
}

/// Pastes text as a terminal does: each line end becomes CR, and the whole is bracketed if the
/// program has asked for that.
#[derive(Clone, Debug)]
pub struct Paste(PaneId, Text);

impl Paste {
    /// The text cannot hold NUL, or ESC, which could end the bracket early.
    pub fn new(pane: PaneId, text: impl Arg) -> Self {
        Self(pane, Text::new(text))
    }

    fn deliver(&self, delivery: &mut Delivery) -> Result<()> {
        if self.1.contains(&0x1b) || self.1.contains_str("\u{9b}") {
            return Err(Error::invalid("pasted text cannot hold ESC or CSI: send it as bytes"));
        }
        delivery.paste(&self.1.replace("\r\n", "\n"), "-p");
        Ok(())
    }
}

input!(Paste, PASTE);

/// A paste that keeps LF, so that a program without bracketed paste can tell it from Enter.
pub(crate) struct PasteLines(pub(crate) PaneId, pub(crate) Text);

impl PasteLines {
    fn deliver(&self, delivery: &mut Delivery) -> Result<()> {
        delivery.paste(&self.1, "-pr");
        Ok(())
    }
}

input!(PasteLines, PASTE);
