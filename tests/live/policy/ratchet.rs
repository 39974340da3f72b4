//! Fails when an operation is added that the gate does not hold.

use std::collections::BTreeSet;

use tmux_control::command::Spec;
use tmux_control::{Client, ErrorKind, Policy, Result, Rule, Toolset};

use super::samples::{self, Probe, Sample};
use super::{NOWHERE, Place, SECRET, World, everything, rule};

/// Calls a sample with the target that `aim` gives for each position. Also counts the positions.
fn call(client: &Client, sample: &Sample, aim: impl Fn(usize) -> Place) -> (Result<String>, usize) {
    let mut drawn = 0;
    let draw = &mut || {
        drawn += 1;
        aim(drawn - 1)
    };
    (sample.1(&mut Probe { client, draw, dry: false }), drawn)
}

#[test]
fn every_operation_has_a_sample() {
    let operations: BTreeSet<_> = Spec::all().iter().map(|spec| spec.name()).collect();
    assert_eq!(operations.len(), Spec::all().len());
    assert_eq!(samples::all().map(|sample| sample.0).collect::<BTreeSet<_>>(), operations);
}

#[test]
fn every_operation_is_refused_without_its_toolset_and_when_excluded() {
    let world = World::new();
    let before = world.state();
    for sample in samples::all() {
        let toolset = Spec::all().iter().find(|spec| spec.name() == sample.0).unwrap().toolset();
        let others = Policy::new().allow(Toolset::ALL.into_iter().filter(|it| *it != toolset));
        let excluding = everything().allow_operations([sample.0]).unwrap();
        let excluding = excluding.exclude_operations([sample.0]).unwrap();
        for (policy, expected) in [(others, Rule::Toolset(toolset)), (excluding, Rule::Excluded)] {
            let by_name = policy.check(sample.0).unwrap_err();
            let error =
                call(&world.host().restrict(policy), sample, |_| world.own[0]).0.unwrap_err();
            assert_eq!(error.refusal(), by_name.refusal(), "{}: {error}", sample.0);
            assert!([expected, Rule::WholeServer].contains(&rule(Err::<(), _>(error))));
        }
    }
    assert_eq!(world.state(), before);
}

#[test]
fn every_target_of_every_operation_is_held_to_the_binding() {
    let world = World::new();
    let own = world.own[0];
    let before = world.state();
    let nothing = world.host().restrict(Policy::new());
    let to_pane = world.host().restrict(everything().bind(own.pane));
    let sibling = Place { pane: world.own[1].pane, ..world.foreign[0] };
    for (client, outside) in [(world.bound(), world.foreign[0]), (to_pane, sibling)] {
        for sample in samples::all() {
            for position in 0..call(&nothing, sample, |_| own).1 {
                let [foreign, missing] = [outside, NOWHERE].map(|stray| {
                    let aim = |at| if at == position { stray } else { own };
                    call(&client, sample, aim).0.expect_err(sample.0)
                });
                assert_eq!(foreign.to_string(), missing.to_string());
                // An old tmux lacks the operation, whatever its target.
                if foreign.kind() != ErrorKind::Unsupported {
                    assert!(foreign.refusal().is_some(), "{}: {foreign}", sample.0);
                    assert!(!foreign.may_have_run() && foreign.reply().is_none(), "{}", sample.0);
                }
            }
        }
    }
    assert_eq!(world.state(), before);
    world.assert_nothing_typed_outside();
}

#[test]
fn a_bound_client_can_do_what_its_capabilities_promise() {
    let world = World::new();
    for sample in samples::all() {
        for to_pane in [false, true] {
            let session = world.host().new_session("fresh").unwrap();
            world.tell("neww -d -t fresh:");
            let own: Vec<_> = super::places(world.host());
            let own: Vec<_> = own.into_iter().filter(|it| it.session == session.id()).collect();
            let policy = everything();
            let policy = if to_pane { policy.bind(own[0].pane) } else { policy.bind(session.id()) };
            let client = world.host().restrict(policy);
            let promised =
                client.capabilities().into_iter().find(|it| it.name == sample.0).unwrap();
            let aim = |at: usize| own[if to_pane { 0 } else { at % 2 }];
            match (promised.refusal, call(&client, sample, aim).0) {
                (Some(refusal), outcome) => assert_eq!(rule(outcome), refusal.rule()),
                (None, Ok(output)) => assert!(!output.contains(SECRET), "{}: {output}", sample.0),
                (None, Err(error)) => match error.refusal().map(|refusal| refusal.rule()) {
                    None | Some(Rule::Global) => {}
                    // These samples name a window or session, or one that does not exist.
                    Some(Rule::Outside) if to_pane || sample.0 == "find_session" => {}
                    Some(_) => panic!("{error}"),
                },
            }
            // The sample may have killed it.
            let _ = session.kill();
        }
    }
}
