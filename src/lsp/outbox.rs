//! What the server says unasked. Any thread puts it here, and the loop sends it in that order.

use std::sync::atomic::{AtomicUsize, Ordering};

use tokio::sync::Notify;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tower_lsp::lsp_types::{MessageType, PublishDiagnosticsParams};

/// A round of analysis that reads this many files shows its progress.
const LONG_READ: usize = 200;

pub enum Outgoing {
    Diagnostics(PublishDiagnosticsParams),
    Log(MessageType, String),
    Message(MessageType, String),
    /// Has the client ask again for what it shows within the text.
    Refresh,
    /// Has the client ask again for the report that it shows.
    ReportOutdated,
    /// All findings of this round for the open files are out.
    OpenDone(u64),
    AllDone(u64),
}

#[derive(Clone)]
pub struct Outbox(UnboundedSender<Outgoing>);

impl Outbox {
    pub fn new() -> (Self, UnboundedReceiver<Outgoing>) {
        let (sender, receiver) = unbounded_channel();
        (Self(sender), receiver)
    }

    pub fn send(&self, message: Outgoing) {
        _ = self.0.send(message);
    }
}

/// The files that were read since the last round ended.
#[derive(Default)]
pub struct ReadCount {
    count: AtomicUsize,
    is_long: Notify,
}

impl ReadCount {
    pub fn reset(&self) {
        self.count.store(0, Ordering::Relaxed);
    }

    pub async fn has_grown_long(&self) {
        self.is_long.notified().await;
    }

    pub fn add_one(&self) {
        if self.count.fetch_add(1, Ordering::Relaxed) == LONG_READ {
            self.is_long.notify_one();
        }
    }
}
