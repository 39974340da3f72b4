//! Every tool. Each file begins with its tools' names and descriptions.

mod batch;
mod content;
mod create;
mod input;
mod listing;
mod panes;
mod settings;
mod teardown;
mod waits;
mod windows;

use crate::tool::Tool;

pub fn all() -> impl Iterator<Item = Tool> {
    [
        listing::tools(),
        content::tools(),
        create::tools(),
        input::tools(),
        waits::tools(),
        windows::tools(),
        panes::tools(),
        settings::tools(),
        teardown::tools(),
        batch::tools(),
    ]
    .into_iter()
    .flatten()
}
