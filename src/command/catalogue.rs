//! Every operation. A [`Spec`] is made nowhere else, so none can go without a toolset or unlisted.

use super::{Effect, Reach, Spec, Toolset};

macro_rules! catalogue {
    ($($spec:ident $name:literal $toolset:ident $reach:ident [$($effect:ident)+];)+) => {
        $(pub(crate) const $spec: Spec = Spec {
            name: $name,
            toolset: Toolset::$toolset,
            effects: &[$(Effect::$effect),+],
            reach: Reach::$reach,
        };)+

        pub(super) const ALL: &[&Spec] = &[$(&$spec),+];
    };
}

catalogue! {
    COMMAND "command" Execute Server [Reads Changes Spawns Types Destroys];

    // Operations of several commands and waits, which begin with `Client::enter`.
    EVENTS "events" Inspect Targets [Reads];
}
