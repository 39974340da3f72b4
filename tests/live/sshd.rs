//! A real sshd on loopback, with throwaway keys.

use std::fs;
use std::io;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use tempfile::TempDir;
use tmux_control::{Builder, Launcher, TestServer};

use crate::support::tmux_program;

/// Listens itself, and hands each connection to `sshd -i` through a relay that a test can cut.
pub struct Sshd {
    folder: TempDir,
    port: u16,
    links: Arc<Links>,
}

#[derive(Default)]
struct Links {
    open: Mutex<Vec<TcpStream>>,
    down: AtomicBool,
    silent: AtomicBool,
    finished: AtomicBool,
}

impl Sshd {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let home = folder.path().display().to_string();
        for key in ["host", "user", "stranger"] {
            let made = Command::new("ssh-keygen")
                .args(["-q", "-t", "ed25519", "-N", "", "-f", &format!("{home}/{key}")])
                .status();
            assert!(made.unwrap().success());
        }
        fs::write(format!("{home}/banner"), "%begin 1 1 1\nAuthorized use only\n").unwrap();
        // The forced command prints as a chatty login script would.
        let config = format!(
            "HostKey {home}/host\nAuthorizedKeysFile {home}/user.pub\nBanner {home}/banner\nStrictModes no\n\
             AuthenticationMethods publickey\nKexAlgorithms curve25519-sha256\n\
             ForceCommand printf 'Welcome\\nno line end'; eval \"$SSH_ORIGINAL_COMMAND\"\n"
        );
        fs::write(format!("{home}/config"), config).unwrap();

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let sshd =
            Self { folder, port: listener.local_addr().unwrap().port(), links: Arc::default() };
        let links = sshd.links.clone();
        thread::spawn(move || {
            let connections =
                listener.incoming().flatten().take_while(|_| !links.finished.load(SeqCst));
            connections
                .filter(|_| !links.down.load(SeqCst))
                .for_each(|tcp| serve(tcp, &home, &links));
        });
        sshd
    }

    /// The options and nothing else that `ssh 127.0.0.1` needs, to log in with this key.
    pub fn options(&self, key: &str) -> Vec<String> {
        let home = self.folder.path().display();
        let options = format!(
            "-F/dev/null -p{} -i{home}/{key} -oIdentitiesOnly=yes -oIdentityAgent=none -oBatchMode=yes \
             -oUserKnownHostsFile={home}/known -oStrictHostKeyChecking=no",
            self.port
        );
        options.split(' ').map(String::from).collect()
    }

    /// Reaches `tmux` through ssh.
    pub fn builder(&self, tmux: &TestServer) -> Builder {
        let ssh = Launcher::ssh("127.0.0.1").args(self.options("user"));
        tmux.builder().launcher(ssh).program(tmux_program())
    }

    /// Closes every connection, and refuses new ones until [`Self::mend`].
    pub fn cut(&self) {
        self.links.down.store(true, SeqCst);
        self.links
            .open
            .lock()
            .unwrap()
            .drain(..)
            .for_each(|tcp| drop(tcp.shutdown(Shutdown::Both)));
    }

    /// Drops all traffic and closes nothing, as a dead network does.
    pub fn silence(&self) {
        self.links.silent.store(true, SeqCst);
    }

    pub fn mend(&self) {
        self.links.down.store(false, SeqCst);
        self.links.silent.store(false, SeqCst);
    }
}

impl Drop for Sshd {
    fn drop(&mut self) {
        self.links.finished.store(true, SeqCst);
        self.cut();
        drop(TcpStream::connect(("127.0.0.1", self.port)));
    }
}

fn serve(tcp: TcpStream, home: &str, links: &Arc<Links>) {
    tcp.set_nodelay(true).unwrap();
    let (near, far) = UnixStream::pair().unwrap();
    let stdio = || Stdio::from(OwnedFd::from(far.try_clone().unwrap()));
    let mut sshd = Command::new("/usr/sbin/sshd");
    sshd.args(["-i", "-f", &format!("{home}/config"), "-E", &format!("{home}/log")]);
    let mut sshd = sshd.stdin(stdio()).stdout(stdio()).spawn().unwrap();
    links.open.lock().unwrap().push(tcp.try_clone().unwrap());
    let links = links.clone();
    thread::spawn(move || {
        thread::scope(|scope| {
            scope.spawn(|| (relay(&near, &tcp, &links), tcp.shutdown(Shutdown::Both)));
            let _ = (relay(&tcp, &near, &links), near.shutdown(Shutdown::Both));
        });
        sshd.wait()
    });
}

fn relay(mut from: impl io::Read, mut to: impl io::Write, links: &Links) -> io::Result<()> {
    let mut buffer = vec![0; 64 << 10];
    while let count @ 1.. = from.read(&mut buffer)? {
        if !links.silent.load(SeqCst) {
            to.write_all(&buffer[..count])?;
        }
    }
    Ok(())
}
