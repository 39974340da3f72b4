//! A tool: a function, and the library's operations that it uses.
//!
//! Its toolset and its annotations come from those operations, and its schemas from the function.

use rmcp::model::{self, JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tmux_control::command::{Effect, Spec};
use tmux_control::{ErrorKind, Policy, Toolset};

use crate::call::Call;
use crate::failure::{Failure, Outcome};
use crate::schema;

type Run = dyn Fn(&Call, &Value) -> Outcome<Value> + Send + Sync;

pub struct Tool {
    pub name: &'static str,
    description: &'static str,
    /// The first is what the tool is for, and decides its toolset.
    specs: Vec<&'static Spec>,
    /// How many of them it cannot do without.
    needed: usize,
    idempotent: bool,
    pub waits: bool,
    schemas: fn() -> [JsonObject; 2],
    run: Box<Run>,
}

impl Tool {
    pub fn new<A, R>(
        name: &'static str,
        run: fn(&Call, A) -> Outcome<R>,
        operations: &[&str],
        description: &'static str,
    ) -> Self
    where
        A: DeserializeOwned + JsonSchema + 'static,
        R: Serialize + JsonSchema + 'static,
    {
        let run = move |call: &Call, arguments: &Value| {
            let arguments =
                serde_path_to_error::deserialize(arguments).map_err(Failure::invalid)?;
            let result = serde_json::to_value(run(call, arguments)?);
            Ok(result.expect("results are plain data"))
        };
        Self {
            name,
            description,
            specs: operations.iter().map(spec).collect(),
            needed: operations.len(),
            idempotent: false,
            waits: false,
            schemas: || [schema::of_arguments::<A>(), schema::of_result::<R>()],
            run: Box::new(run),
        }
    }

    /// It uses these too, but is worth offering where a policy refuses them.
    pub fn helped_by(mut self, operations: &[&str]) -> Self {
        self.specs.extend(operations.iter().map(spec));
        self
    }

    /// A second call with the same arguments changes nothing more.
    pub fn idempotent(self) -> Self {
        Self { idempotent: true, ..self }
    }

    /// It may take seconds or minutes.
    pub fn waiting(self) -> Self {
        Self { waits: true, ..self }
    }

    /// A tool with no operation of its own only calls others that read.
    pub fn toolset(&self) -> Toolset {
        self.specs.first().map_or(Toolset::Inspect, |spec| spec.toolset())
    }

    pub fn operations(&self) -> impl Iterator<Item = &'static str> {
        self.specs.iter().map(|spec| spec.name())
    }

    pub fn check(&self, policy: &Policy) -> tmux_control::Result<()> {
        self.operations().take(self.needed).try_for_each(|operation| policy.check(operation))
    }

    pub fn is_read_only(&self) -> bool {
        !self.may(|effect| effect != Effect::Reads)
    }

    pub fn run(&self, call: &Call, arguments: &Value) -> Outcome<Value> {
        let mut outcome = (self.run)(call, arguments);
        // The connection ends with the session that it is attached to, and a call can cross that.
        let lost = outcome.as_ref().is_err_and(|failure| failure.kind == ErrorKind::Disconnected);
        if lost && self.is_read_only() && !self.waits {
            outcome = (self.run)(call, arguments);
        }
        outcome.map_err(|failure| {
            let partial_effect = failure.partial_effect && !self.is_read_only();
            Failure { partial_effect, retry_safe: !partial_effect || self.idempotent, ..failure }
        })
    }

    pub fn listing(&self) -> model::Tool {
        let mut hints = ToolAnnotations::new()
            .read_only(self.is_read_only())
            .open_world(self.may(|effect| matches!(effect, Effect::Types | Effect::Spawns)));
        // The protocol gives the other two no meaning for a tool that only reads.
        if !self.is_read_only() {
            let destructive = self.may(|effect| matches!(effect, Effect::Types | Effect::Destroys));
            hints = hints.destructive(destructive).idempotent(self.idempotent);
        }
        let [arguments, result] = (self.schemas)();
        model::Tool::new(self.name, self.description, arguments)
            .with_raw_output_schema(result.into())
            .with_annotations(hints)
    }

    fn may(&self, is_meant: impl Fn(Effect) -> bool) -> bool {
        self.specs.iter().flat_map(|spec| spec.effects()).copied().any(is_meant)
    }
}

fn spec(name: &&str) -> &'static Spec {
    let found = Spec::all().iter().find(|spec| spec.name() == *name);
    found.unwrap_or_else(|| panic!("the library has no operation {name}"))
}
