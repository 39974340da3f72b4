//! Ways to run tmux somewhere else.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use super::Transport;

/// A program that runs tmux on another machine or in a container.
///
/// ```no_run
/// use tmux_control::{Client, Launcher};
///
/// let ssh = Launcher::ssh("build-host").args(["-p", "2222"]);
/// let client = Client::builder().launcher(ssh).attach("work")?;
/// # Ok::<(), tmux_control::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Launcher {
    kind: Kind,
    program: OsString,
    options: Vec<OsString>,
    destination: OsString,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Ssh,
    Docker,
    Kubectl,
    Prefix,
}

impl Launcher {
    /// `ssh` to a host, given as `host`, `user@host` or a name from your ssh configuration.
    pub fn ssh(destination: impl AsRef<OsStr>) -> Self {
        Self::new(Kind::Ssh, "ssh", destination)
    }

    /// `docker exec` in a running container.
    pub fn docker(container: impl AsRef<OsStr>) -> Self {
        Self::new(Kind::Docker, "docker", container)
    }

    /// `kubectl exec` in a pod, given as `name` or as `type/name`.
    pub fn kubectl(pod: impl AsRef<OsStr>) -> Self {
        // kubectl has no way to end its options before the pod, so a name must not start like one.
        let mut resource =
            OsString::from(if pod.as_ref().as_bytes().starts_with(b"-") { "pod/" } else { "" });
        resource.push(pod);
        Self::new(Kind::Kubectl, "kubectl", resource)
    }

    /// Any program that runs its remaining arguments as they are, such as `sudo` or `nsenter`.
    pub fn prefix(program: impl AsRef<OsStr>) -> Self {
        Self::new(Kind::Prefix, program, "")
    }

    /// Uses another program with the same options, such as `podman` for `docker`.
    #[must_use]
    pub fn program(self, program: impl AsRef<OsStr>) -> Self {
        Self { program: program.as_ref().into(), ..self }
    }

    /// Adds options for the launcher itself.
    #[must_use]
    pub fn args(mut self, options: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.options.extend(options.into_iter().map(|option| option.as_ref().into()));
        self
    }

    fn new(kind: Kind, program: impl AsRef<OsStr>, destination: impl AsRef<OsStr>) -> Self {
        Self {
            kind,
            program: program.as_ref().into(),
            options: Vec::new(),
            destination: destination.as_ref().into(),
        }
    }

    /// The local command that runs `remote` at the destination.
    pub(super) fn wrap(&self, remote: Vec<OsString>, transport: Transport) -> Vec<OsString> {
        let (ssh_tty, exec_tty) = match transport {
            Transport::Pty => ("-tt", "-it"),
            Transport::Pipes => ("-T", "-i"),
        };
        let (options, destination) = (&self.options[..], std::slice::from_ref(&self.destination));
        let words = |words: &[&str]| words.iter().map(OsString::from).collect::<Vec<_>>();
        let arguments = match self.kind {
            // ssh takes the first value that it is given for a setting, so the caller's win.
            Kind::Ssh => {
                let ours =
                    [ssh_tty, "-enone", "-oServerAliveInterval=5", "-oServerAliveCountMax=3", "--"];
                [options, &words(&ours), destination, &[shell_line(&remote)]].concat()
            }
            Kind::Docker => {
                [&words(&["exec", exec_tty]), options, &words(&["--"]), destination, &remote]
                    .concat()
            }
            Kind::Kubectl => {
                [&words(&["exec", exec_tty]), options, destination, &words(&["--"]), &remote]
                    .concat()
            }
            Kind::Prefix => [options, &remote].concat(),
        };
        [vec![self.program.clone()], arguments].concat()
    }
}

impl fmt::Debug for Launcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Launcher({:?})", self.kind)
    }
}

/// sshd gives its command to the user's login shell. Between single quotes, fish still reads a
/// backslash, so that stands outside them too.
fn shell_line(words: &[OsString]) -> OsString {
    let mut line = b"exec".to_vec();
    for word in words {
        line.extend_from_slice(b" '");
        for &byte in word.as_bytes() {
            match byte {
                b'\'' | b'\\' => line.extend_from_slice(&[b'\'', b'\\', byte, b'\'']),
                _ => line.push(byte),
            }
        }
        line.push(b'\'');
    }
    OsString::from_vec(line)
}
