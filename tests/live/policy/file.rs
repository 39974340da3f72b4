//! Policies in files.

use tmux_control::{ErrorKind, Policy, Result, Toolset};

use super::{World, places};

const SAMPLE: &str = r#"# For the build agent.
version = 1
toolsets = ["inspect", "execute"]
allow_operations = ["rename_window"]
exclude_operations = ["respawn_pane"]
allow_environment = ["LANG"]
bind_session = "own"
require_binding = true
"#;

fn load(content: impl AsRef<[u8]>) -> Result<Policy> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    Policy::load(file)
}

#[test]
fn a_file_gives_the_policy_that_it_describes_however_it_was_saved() {
    let expected = Policy::new()
        .allow([Toolset::Inspect, Toolset::Execute])
        .allow_operations(["rename_window"])
        .and_then(|policy| policy.exclude_operations(["respawn_pane"]))
        .unwrap()
        .allow_environment(["LANG"])
        .bind_session_named("own")
        .require_binding();
    for saved in [SAMPLE.to_owned(), SAMPLE.replace('\n', "\r\n"), format!("\u{feff}{SAMPLE}")] {
        assert_eq!(format!("{:?}", load(saved).unwrap()), format!("{expected:?}"));
    }
    let world = World::new();
    assert_eq!(places(&world.host().restrict(load(SAMPLE).unwrap())), world.own);
}

#[test]
fn a_mistake_in_a_file_is_an_error_that_names_it() {
    for (right, wrong, named) in [
        ("exclude_operations", "exclude", "exclude"),
        ("bind_session", "bind-session", "bind-session"),
        ("respawn_pane", "respawn", "\"respawn\""),
        ("\"execute\"", "\"exec\"", "exec"),
        ("version = 1", "version = 2", "version 2"),
        ("version = 1", "", "version"),
        ("true", "true\nrequire_binding = false", "require_binding"),
    ] {
        let error = load(SAMPLE.replace(right, wrong)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains(named), "{error}");
    }
}

#[test]
fn a_file_that_is_missing_endless_or_not_text_is_an_error() {
    assert_eq!(Policy::load("/no/such/policy").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(Policy::load("/dev/zero").unwrap_err().kind(), ErrorKind::TooLarge);
    assert!(load(b"\xff\xfev\0").unwrap_err().to_string().contains("UTF-8"));
}

#[test]
fn a_policy_reads_from_any_format_with_the_same_checks() {
    let read = |json| serde_json::from_str::<Policy>(json);
    read(r#"{"version": 1, "toolsets": ["inspect"]}"#).unwrap().check("list_panes").unwrap();
    let error = read(r#"{"version": 1, "exclude_operations": ["kill"]}"#).unwrap_err();
    assert!(error.to_string().contains("\"kill\""));
}
