//! Ties a policy to a server.

use std::sync::{Arc, Mutex};

use super::Client;
use crate::command::{Field, FindSession, ListFields, ListOptions, Scope};
use crate::connection::Heard;
use crate::connection::thread::lock;
use crate::policy::{Authority, Tie, Wanted};
use crate::{Binding, Capability, Error, ErrorKind, Notification, PaneId, Policy};
use crate::{Result, Rule, SessionId};

/// What a restricted client and its clones share.
pub(super) struct Restriction {
    pub(super) authority: Authority,
    /// The bound session, or the one that the bound pane was last seen in.
    home: Mutex<Option<SessionId>>,
    sizer: Arc<Mutex<Option<Client>>>,
}

impl Client {
    /// The same connection, able to do only what both this client and `policy` allow.
    ///
    /// It waits for tmux to tell its aliases and to find what the policy is bound to. If that
    /// fails, as it does in a callback, the new client refuses everything and says why.
    ///
    /// ```
    /// use tmux_control::{ErrorKind, Policy, TestServer, Toolset};
    ///
    /// let tmux = TestServer::start()?;
    /// let build = tmux.client().new_session("build")?;
    /// let other = tmux.client().session("test")?.active_pane()?.id();
    ///
    /// let policy = Policy::new().allow([Toolset::Inspect, Toolset::Execute]).bind(build.id());
    /// let agent = tmux.client().restrict(policy);
    /// agent.session("build")?.active_pane()?.send_text("ls\r")?;
    /// assert_eq!(agent.pane(other).capture().unwrap_err().kind(), ErrorKind::Refused);
    /// # Ok::<(), tmux_control::Error>(())
    /// ```
    #[must_use]
    pub fn restrict(&self, policy: Policy) -> Self {
        // After a failed binding there are no bounds, so a search would see every session.
        if !self.capabilities().iter().any(Capability::is_allowed) {
            return self.clone();
        }
        self.settle(Authority::narrow(self.authority(), &policy), |authority| {
            policy.binding().map_or(Ok(()), |tie| authority.bind(self.resolve(tie)?))
        })
    }

    /// This newly opened client, with no more authority than the one that it replaces.
    pub(crate) fn with_authority_of(self, old: &Self) -> Self {
        let Some(authority) = old.authority() else { return self };
        let same_server = self.server_identity() == old.server_identity();
        self.settle(authority.clone(), |authority| match authority.bounds.is_bound() {
            true if !same_server => Err(Rule::OtherServer),
            _ => Ok(()),
        })
    }

    pub(super) fn authority(&self) -> Option<&Authority> {
        Some(&self.restriction.as_ref()?.authority)
    }

    /// The session whose output is a bound client's own. The crate's own code, which has entered an
    /// operation, deals with each connection as it really is.
    pub(super) fn home(&self) -> Option<SessionId> {
        *lock(&self.restriction.as_ref().filter(|_| !self.entered)?.home)
    }

    /// As [`home`](Self::home), after asking where a bound pane is now.
    pub(super) fn find_home(&self) -> Result<Option<SessionId>> {
        if let Some(restriction) = &self.restriction
            && let Some(pane) = restriction.authority.bounds.pane
        {
            let session = self.session_of(pane)?;
            *lock(&restriction.home) = Some(session);
        }
        Ok(self.home())
    }

    /// The connection that holds a bound client's size. tmux cannot take a size back, so on a
    /// shared connection it would go along to other sessions.
    pub(super) fn sizer(&self, home: SessionId) -> Result<Self> {
        let Some(Restriction { sizer, .. }) = self.restriction.as_deref() else {
            return Ok(self.clone());
        };
        if let Some(open) = lock(sizer).clone().filter(|sizer| !sizer.is_closed()) {
            return Ok(open);
        }
        self.connection().ensure_may_block()?;
        let (fresh, slot) = (self.unrestricted().sibling(home)?, Arc::downgrade(sizer));
        // With `detach-on-destroy off`, tmux moves the clients of a session that ends.
        let close_if_moved = move |heard: &Heard<'_>, _| {
            if let Heard::Notification(Notification::SessionChanged { session, .. }) = heard
                && *session != home
                && let Some(slot) = slot.upgrade()
            {
                lock(&slot).take();
            }
        };
        fresh.connection().listen(close_if_moved)?.detach();
        // Dropping a connection waits for its reader, which may want the lock.
        let replaced = lock(sizer).replace(fresh.clone());
        drop(replaced);
        Ok(fresh)
    }

    /// Completes an authority with what must be learnt from the server.
    fn settle(
        &self,
        mut authority: Authority,
        bind: impl FnOnce(&mut Authority) -> Result<(), Rule>,
    ) -> Self {
        authority.whereabouts = self.link.whereabouts;
        let home = self.aliases().and_then(|aliases| {
            authority.aliases = aliases;
            bind(&mut authority)?;
            let holder = authority.bounds.pane.map(|pane| self.session_of(pane).map_err(rule_for));
            holder.transpose()
        });
        // What a failed binding found must not show, so the client keeps the home that it had.
        let home = match home {
            Ok(holder) => authority.bounds.session.or(holder),
            Err(rule) => {
                authority.refuse_all(rule);
                self.home()
            }
        };
        let restriction = Restriction { authority, home: Mutex::new(home), sizer: Arc::default() };
        Self { restriction: Some(Arc::new(restriction)), entered: false, ..self.clone() }
    }

    fn aliases(&self) -> Result<Vec<String>, Rule> {
        let options = self
            .unrestricted()
            .call(ListOptions::new(Scope::Server))
            .map_err(|_| Rule::Uncertain)?;
        // An alias on the listing itself would not print this option.
        options.get("escape-time").ok_or(Rule::Alias)?;
        let aliases = options.iter().filter(|(name, _)| name.starts_with("command-alias["));
        let name = |alias: &str| alias.split('=').next().unwrap_or_default().to_owned();
        Ok(aliases.map(|(_, alias)| name(&alias.to_string_lossy())).collect())
    }

    fn resolve(&self, tie: &Tie) -> Result<Binding, Rule> {
        let server = (self.link.server.pid, self.link.server.start_time);
        let found = match (tie.settled.get(), &tie.wanted) {
            (Some(&(_, binding)), _) | (None, &Wanted::Id(binding)) => binding,
            (None, Wanted::SessionNamed(name)) => {
                self.inside().call(FindSession::named(name)).map_err(rule_for)?.into()
            }
        };
        let &(first_server, binding) = tie.settled.get_or_init(|| (server, found));
        if first_server == server { Ok(binding) } else { Err(Rule::OtherServer) }
    }

    fn session_of(&self, pane: PaneId) -> Result<SessionId> {
        let rows = self.inside().call(ListFields::of(pane, [Field::SessionId]))?;
        rows.first().ok_or_else(|| Error::protocol("tmux listed no pane"))?.parse(Field::SessionId)
    }

    fn unrestricted(&self) -> Self {
        Self { restriction: None, ..self.clone() }
    }

    /// Sees all that is inside this client's binding, and nothing outside it.
    fn inside(&self) -> Self {
        Self { entered: true, ..self.clone() }
    }
}

/// Why a client can do nothing, once the search for its binding has failed.
fn rule_for(error: Error) -> Rule {
    match (error.refusal(), error.kind()) {
        (Some(refusal), _) => refusal.rule(),
        (None, ErrorKind::NotFound) => Rule::Outside,
        (None, _) => Rule::Uncertain,
    }
}
