//! Seeded properties of policies.

use std::mem;

use tmux_control::command::{Spec, SwitchClient};
use tmux_control::{Client, ErrorKind, Policy, Result, Toolset};

use super::samples::{COMMANDS, Probe};
use super::{NOWHERE, Place, SECRET, World, everything, places};
use crate::support::{dice, rounds};

fn pick<T: Copy>(roll: &mut impl FnMut(u64) -> u64, from: &[T]) -> T {
    from[roll(from.len() as u64) as usize]
}

fn random_policy(roll: &mut impl FnMut(u64) -> u64, places: &[Place]) -> Policy {
    let mut names = || (0..5).map(|_| pick(roll, Spec::all()).name()).collect::<Vec<_>>();
    let policy = Policy::new().allow_operations(names()).unwrap();
    let policy = policy.exclude_operations(names()).unwrap();
    let policy = policy.allow(Toolset::ALL.into_iter().filter(|_| roll(4) > 0));
    match roll(8) {
        0 | 1 => policy.bind(pick(roll, places).session),
        2 => policy.bind(pick(roll, places).pane),
        3 => policy.require_binding(),
        _ => policy,
    }
}

#[test]
fn soak_narrowing_never_allows_more() {
    let world = World::new();
    let places = places(world.host());
    let mut allowed = 0;
    for seed in 0..rounds(60, 2000) as u64 {
        let roll = &mut dice(seed);
        let mut client = world.host().clone();
        for _ in 0..3 {
            let policy = random_policy(roll, &places);
            let (alone, narrowed) =
                (world.host().restrict(policy.clone()), client.restrict(policy));
            for (name, sample) in COMMANDS {
                let targets = roll(u32::MAX.into());
                let allows = |client: &Client| {
                    let roll = &mut dice(targets);
                    sample(&mut Probe { client, draw: &mut || pick(roll, &places), dry: true })
                        .is_ok()
                };
                if allows(&narrowed) {
                    assert!(allows(&client) && allows(&alone), "{name}, seed {seed}");
                    allowed += 1;
                }
            }
            client = narrowed;
        }
    }
    assert!(allowed > 100);
}

struct Call {
    name: &'static str,
    outcome: Result<String>,
    before: String,
    after: String,
}

/// Makes random calls, half of whose targets are in the first session.
fn random_calls(seed: u64, world: &World, policy: Policy, watch: impl Fn() -> String) -> Vec<Call> {
    let (roll, session) = (&mut dice(seed), world.own[0].session);
    if seed.is_multiple_of(2) {
        world.host().call(SwitchClient(session)).unwrap();
    }
    let client = world.host().restrict(policy);
    let mut state = watch();
    let call = |_| {
        let mut own = places(world.host());
        own.retain(|place| place.session == session);
        let (name, sample) = pick(roll, COMMANDS);
        eprintln!("seed {seed}: {name}");
        let draw = &mut || match roll(6) {
            0 => NOWHERE,
            1 | 2 => pick(roll, &world.foreign),
            _ => pick(roll, if own.is_empty() { &world.own } else { &own }),
        };
        let outcome = sample(&mut Probe { client: &client, draw, dry: false });
        Call { name, outcome, before: mem::replace(&mut state, watch()), after: state.clone() }
    };
    (0..80).map(call).collect()
}

#[test]
fn soak_a_refused_call_changes_nothing() {
    let mut refused = 0;
    for seed in 0..rounds(4, 100) as u64 {
        let (world, roll) = (World::new(), &mut dice(seed));
        let Place { session, window, pane } = world.own[2];
        let policy = match seed % 4 {
            0 => everything().bind(pane),
            1 => {
                Policy::new().allow(Toolset::ALL.into_iter().filter(|_| roll(3) > 0)).bind(session)
            }
            _ => {
                world.tell(format!("linkw -d -s {window} -t {SECRET}:"));
                everything().bind(session)
            }
        };
        for call in random_calls(seed, &world, policy, || world.state()) {
            if call.outcome.is_err_and(|error| error.kind() == ErrorKind::Refused) {
                assert_eq!(call.before, call.after, "{}, seed {seed}", call.name);
                refused += 1;
            }
        }
    }
    assert!(refused > 50);
}

#[test]
fn soak_random_calls_leave_a_second_session_as_it_was_and_return_nothing_from_it() {
    let mut succeeded = 0;
    for seed in 0..rounds(6, 200) as u64 {
        let world = World::new();
        let (own, foreign) = (world.own[0], world.foreign[0].session);
        if seed % 3 == 0 {
            world.tell(format!("linkw -d -s {} -t {SECRET}:", own.window));
        }
        let ids = |it: &Place| [it.session.to_string(), it.window.to_string(), it.pane.to_string()];
        let ids: Vec<_> = world.foreign.iter().flat_map(ids).collect();
        let policy = everything().bind(own.session);
        for call in random_calls(seed, &world, policy, || world.state_of(foreign)) {
            assert_eq!(call.before, call.after, "{}, seed {seed}", call.name);
            succeeded += usize::from(call.outcome.is_ok());
            let said = call.outcome.unwrap_or_else(|error| format!("{error} {:?}", error.reply()));
            let mut words = said.split(|c: char| !c.is_alphanumeric() && !"$@%".contains(c));
            let leaks = said.contains(SECRET) || words.any(|word| ids.iter().any(|id| id == word));
            assert!(!leaks, "{}, seed {seed}: {said}", call.name);
        }
        world.assert_nothing_typed_outside();
    }
    assert!(succeeded > 50);
}
