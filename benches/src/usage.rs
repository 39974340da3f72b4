//! What Linux says that processes have used.

use std::fs;
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use nix::time::ClockId;
use nix::unistd::Pid;

/// The unit of the times in `/proc/PID/stat`.
const TICK: Duration = Duration::from_millis(10);

/// The CPU time of this process, and of the children that it has waited for.
pub fn own() -> Duration {
    let children = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    let children = (children.user_time() + children.system_time()).num_microseconds();
    Duration::from(ClockId::CLOCK_PROCESS_CPUTIME_ID.now().unwrap())
        + Duration::from_micros(children as u64)
}

/// The same for another process.
pub fn of(pid: u32) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    let children = stat.rsplit_once(") ").unwrap().1.split(' ').skip(13).take(2);
    let ticks: u32 = children.map(|ticks| ticks.parse::<u32>().unwrap()).sum();
    let clock = ClockId::pid_cpu_clock_id(Pid::from_raw(pid as i32)).unwrap();
    Duration::from(clock.now().unwrap()) + TICK * ticks
}

/// How often the threads of this process, other than this one, have gone to sleep.
pub fn sleeps_of_other_threads() -> i64 {
    let sleeps = |who| getrusage(who).unwrap().voluntary_context_switches();
    sleeps(UsageWho::RUSAGE_SELF) - sleeps(UsageWho::RUSAGE_THREAD)
}

/// The most heap, stack and code that this process has had in memory, in bytes.
pub fn peak_memory() -> usize {
    let kibibytes = field("/proc/self/status", "VmHWM").unwrap();
    kibibytes.trim_end_matches(" kB").parse::<usize>().unwrap() << 10
}

/// The value in the first line of `file` that reads `name: value`.
pub fn field(file: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(file).unwrap();
    let line = text.lines().find(|line| line.starts_with(name))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}
