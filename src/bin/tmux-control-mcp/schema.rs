//! JSON schemas, with nothing in them that an agent would pay for and not use.

use rmcp::model::JsonObject;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};

pub fn of_arguments<T: JsonSchema>() -> JsonObject {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12(), &["format", "default"]);
    // Some clients reject a tool whose arguments have no `properties`.
    schema.entry("properties").or_insert_with(|| JsonObject::new().into());
    schema
}

pub fn of_result<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    generate::<T>(settings, &["format", "minimum", "maximum"])
}

fn generate<T: JsonSchema>(settings: SchemaSettings, noise: &'static [&str]) -> JsonObject {
    let trim = RecursiveTransform(move |schema: &mut Schema| {
        noise.iter().for_each(|keyword| drop(schema.remove(*keyword)));
    });
    let settings = settings.with(|settings| settings.inline_subschemas = true).with_transform(trim);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    let mut object = std::mem::take(schema.ensure_object());
    object.retain(|keyword, _| !matches!(keyword.as_str(), "$schema" | "title" | "description"));
    object
}
