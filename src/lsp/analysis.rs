//! Keeps the findings up to date, off the loop. One thread does the open files. Another does the rest of the
//! editor's folders, so that no search holds up a keystroke.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::{Notify, watch};

use super::outbox::Outgoing;
use super::publish::Published;
use super::{STACK_BYTES, Session};
use crate::cancel::Cancel;
use crate::lock;
use crate::workspace::{Change, OpenUnits, Snapshot};

/// Each change that may affect a result asks for a round of analysis. Rounds that are waiting merge into one.
pub struct Rounds {
    wanted: AtomicU64,
    is_wanted: Notify,
    start: SyncSender<()>,
    published: Mutex<Published>,
    /// The last round whose findings have gone out, for the open files and for all.
    pub open_done: watch::Sender<u64>,
    pub all_done: watch::Sender<u64>,
}

/// A round whose open files are done.
struct Round {
    number: u64,
    snapshot: Snapshot,
    open: Option<OpenUnits>,
}

impl Rounds {
    pub fn new() -> (Self, Receiver<()>) {
        let (start, starts) = sync_channel(1);
        let rounds = Self {
            wanted: AtomicU64::new(0),
            is_wanted: Notify::new(),
            start,
            published: Mutex::default(),
            open_done: watch::Sender::new(0),
            all_done: watch::Sender::new(0),
        };
        (rounds, starts)
    }

    pub fn want_another(&self) {
        self.wanted.fetch_add(1, Ordering::Relaxed);
        self.is_wanted.notify_one();
    }

    pub fn wanted(&self) -> u64 {
        self.wanted.load(Ordering::Relaxed)
    }

    /// Waits until `done` has reached the round that is wanted now.
    pub async fn wait_for(&self, done: &watch::Sender<u64>) {
        let wanted = self.wanted();
        _ = done.subscribe().wait_for(|&done| done >= wanted).await;
    }
}

impl Session {
    pub fn keep_analysing(self: &Arc<Self>, starts: Receiver<()>) {
        let session = self.clone();
        // This task gets its turn only when the loop has no message left, so a burst of edits is analysed once.
        tokio::spawn(async move {
            loop {
                session.rounds.is_wanted.notified().await;
                _ = session.rounds.start.try_send(());
            }
        });
        let (hand_over, rounds) = channel();
        spawn("open files", Arc::downgrade(self), move |session| {
            starts.recv().ok()?;
            session.upgrade()?.analyse_open(&hand_over);
            Some(())
        });
        spawn("folders", Arc::downgrade(self), move |session| {
            let first = rounds.recv().ok()?;
            let latest = rounds.try_iter().last().unwrap_or(first);
            session.upgrade()?.analyse_closed(latest);
            Some(())
        });
    }

    fn analyse_open(&self, hand_over: &Sender<Round>) {
        let (number, snapshot) = {
            let mut workspace = lock(&self.workspace);
            (self.rounds.wanted(), workspace.snapshot())
        };
        // A panic is logged, and leaves the findings as they were.
        let open = Cancel::default().run(|| snapshot.open_units());
        if !Arc::ptr_eq(snapshot.buffers(), self.snapshot().buffers()) {
            // The text has changed meanwhile, and that has asked for another round.
            return;
        }
        if let Some(open) = &open {
            Cancel::default().run(|| lock(&self.rounds.published).show_open(self, &snapshot, open));
            if open.is_stale() {
                _ = self.rounds.start.try_send(());
                return;
            }
        }
        self.outbox.send(Outgoing::OpenDone(number));
        _ = hand_over.send(Round {
            number,
            snapshot,
            open,
        });
    }

    fn analyse_closed(&self, round: Round) {
        let Round {
            number,
            snapshot,
            open,
        } = round;
        let closed = open.as_ref().and_then(|open| {
            Cancel::default().run(|| {
                let closed = snapshot.closed_units(open);
                lock(&self.rounds.published).show_closed(self, &closed);
                closed
            })
        });
        if let (Some(open), Some(closed)) = (open, closed) {
            let is_stale = || open.is_stale() || closed.is_stale();
            if is_stale() {
                _ = self.rounds.start.try_send(());
                return;
            }
            let may_evict = lock(&self.workspace).may_hold_unused();
            if may_evict {
                let in_use = closed.in_use(&open);
                let mut workspace = lock(&self.workspace);
                if self.rounds.wanted() == number && !is_stale() {
                    workspace.apply([Change::InUse(in_use)]);
                }
            }
        }
        self.outbox.send(Outgoing::AllDone(number));
    }
}

/// Repeats `step` on a thread of its own, until it gives nothing.
fn spawn(
    name: &str,
    session: Weak<Session>,
    step: impl Fn(&Weak<Session>) -> Option<()> + Send + 'static,
) {
    let thread = std::thread::Builder::new()
        .name(name.into())
        .stack_size(STACK_BYTES);
    thread
        .spawn(move || while step(&session).is_some() {})
        .expect("the system has room for a thread");
}
