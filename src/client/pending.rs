//! A result that is on its way.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use crate::connection::Ticket;
use crate::{Error, Position, Reply, Result};

type Decode<T> = Box<dyn FnOnce(Vec<Result<Reply>>) -> Result<T> + Send>;

/// The result of an operation that has been sent. [`wait`](Self::wait) for it, or `.await` it on
/// any runtime.
///
/// Dropping it does not take the operation back.
pub struct Pending<T>(Result<(Ticket, Decode<T>)>);

impl<T> Pending<T> {
    pub(crate) fn new(
        ticket: Ticket,
        decode: impl FnOnce(Vec<Result<Reply>>) -> Result<T> + Send + 'static,
    ) -> Self {
        Self(Ok((ticket, Box::new(decode))))
    }

    pub(crate) fn failed(error: Error) -> Self {
        Self(Err(error))
    }

    /// Blocks until there is a result, or the client's timeout has passed.
    pub fn wait(self) -> Result<T> {
        let (ticket, decode) = self.0?;
        decode(ticket.wait()?)
    }
}

impl<T: 'static> Pending<T> {
    /// Also gives the reply's place among the connection's events.
    ///
    /// Every event with a lesser position is in its subscribers' channels before this resolves.
    /// That does not hold for a client that is bound to another session than the attached one,
    /// whose events come through a second connection.
    pub fn with_position(self) -> Pending<(T, Position)> {
        match self.0 {
            Ok((ticket, decode)) => Pending::new(ticket, |replies| {
                let position = replies.iter().flatten().next().map(Reply::position);
                Ok((decode(replies)?, position.unwrap_or_default()))
            }),
            Err(error) => Pending::failed(error),
        }
    }
}

impl<T> Future for Pending<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        let (ticket, _) = self.0.as_mut().map_err(|error| error.clone())?;
        let replies = ready!(ticket.poll(context));
        let spent = Err(Error::invalid("this result has been taken already"));
        let (_, decode) = std::mem::replace(&mut self.0, spent)?;
        Poll::Ready(decode(replies?))
    }
}

impl<T> fmt::Debug for Pending<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending").finish_non_exhaustive()
    }
}
