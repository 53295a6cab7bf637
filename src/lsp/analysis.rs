//! Keeps the findings up to date. One thread does the open files. Another does the rest of the editor's folders,
//! so that no search holds up a keystroke.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};

use tokio::sync::{Notify, watch};

use super::Session;
use super::outbox::Outgoing;
use super::publish::Published;
use crate::cancel::Cancel;
use crate::db::{Change, Snapshot};
use crate::lock;
use crate::parallel::STACK_BYTES;
use crate::project::{self, ClosedUnits, OpenUnits};

/// Each change that may affect a result asks for a round of analysis. Rounds that are waiting merge into one.
pub struct Rounds {
    wanted: AtomicU64,
    is_wanted: Notify,
    wake_open: SyncSender<()>,
    wake_closed: SyncSender<()>,
    /// For the thread that does the folders.
    next_closed: Mutex<Option<Round>>,
    published: Mutex<Published>,
    /// The last round whose findings have gone out, for the open files and for all.
    pub open_done: watch::Sender<u64>,
    pub all_done: watch::Sender<u64>,
}

/// A round whose open files are done.
struct Round {
    number: u64,
    snapshot: Snapshot,
    open: OpenUnits,
}

impl Rounds {
    /// Also gives what wakes each of the two threads.
    pub fn new() -> (Self, [Receiver<()>; 2]) {
        let ((wake_open, open), (wake_closed, closed)) = (sync_channel(1), sync_channel(1));
        let rounds = Self {
            wanted: AtomicU64::new(0),
            is_wanted: Notify::new(),
            wake_open,
            wake_closed,
            next_closed: Mutex::default(),
            published: Mutex::default(),
            open_done: watch::Sender::new(0),
            all_done: watch::Sender::new(0),
        };
        (rounds, [open, closed])
    }

    pub fn want_another(&self) {
        self.wanted.fetch_add(1, Ordering::Relaxed);
        self.is_wanted.notify_one();
    }

    fn wanted(&self) -> u64 {
        self.wanted.load(Ordering::Relaxed)
    }

    /// Waits until `done` has reached the round that is wanted now.
    pub async fn wait_for(&self, done: &watch::Sender<u64>) {
        let wanted = self.wanted();
        _ = done.subscribe().wait_for(|&done| done >= wanted).await;
    }
}

impl Session {
    pub fn keep_analysing(self: &Arc<Self>, [open, closed]: [Receiver<()>; 2]) {
        let session = self.clone();
        // This task gets its turn only when the loop has no message left, so a burst of edits is analysed once.
        tokio::spawn(async move {
            let rounds = &session.rounds;
            loop {
                rounds.is_wanted.notified().await;
                _ = rounds.wake_open.try_send(());
            }
        });
        self.spawn("open files", open, Self::analyse_open);
        self.spawn("folders", closed, Self::analyse_closed);
    }

    /// Does `work` on a thread of its own, each time that it is woken.
    fn spawn(self: &Arc<Self>, name: &str, wakes: Receiver<()>, work: fn(&Self)) {
        let session = Arc::downgrade(self);
        let thread = std::thread::Builder::new()
            .name(name.into())
            .stack_size(STACK_BYTES);
        let repeat = move || {
            while wakes.recv().is_ok()
                && let Some(session) = session.upgrade()
            {
                work(&session);
            }
        };
        thread
            .spawn(repeat)
            .expect("the system has room for a thread");
    }

    fn analyse_open(&self) {
        let rounds = &self.rounds;
        let (number, snapshot) = {
            let mut workspace = lock(&self.workspace);
            (rounds.wanted(), workspace.snapshot())
        };
        let show = || {
            let open = project::open_units(&snapshot);
            // If the text has changed meanwhile, that has asked for another round.
            let is_current = Arc::ptr_eq(snapshot.buffers(), self.snapshot().buffers());
            is_current.then(|| {
                lock(&rounds.published).show_open(self, &snapshot, &open);
                open
            })
        };
        match Cancel::default().run(show) {
            Some(None) => {}
            Some(Some(open)) if open.is_stale() => _ = rounds.wake_open.try_send(()),
            Some(Some(open)) => {
                self.outbox.send(Outgoing::OpenDone(number));
                self.hand_over(Round {
                    number,
                    snapshot,
                    open,
                });
            }
            // A panic is logged, and leaves the findings as they were.
            None => {
                self.outbox.send(Outgoing::OpenDone(number));
                self.outbox.send(Outgoing::AllDone(number));
            }
        }
    }

    fn hand_over(&self, round: Round) {
        *lock(&self.rounds.next_closed) = Some(round);
        _ = self.rounds.wake_closed.try_send(());
    }

    fn analyse_closed(&self) {
        let Some(Round {
            number,
            snapshot,
            open,
        }) = lock(&self.rounds.next_closed).take()
        else {
            return;
        };
        let show = || {
            let closed = project::closed_units(&snapshot, &open);
            lock(&self.rounds.published).show_closed(self, &closed);
            closed
        };
        if let Some(closed) = Cancel::default().run(show) {
            if open.is_stale() || closed.is_stale() {
                _ = self.rounds.wake_open.try_send(());
                return;
            }
            self.evict(number, &open, &closed);
        }
        self.outbox.send(Outgoing::AllDone(number));
    }

    fn evict(&self, number: u64, open: &OpenUnits, closed: &ClosedUnits) {
        if !lock(&self.workspace).may_hold_unused() {
            return;
        }
        let in_use = closed.in_use(open);
        let mut workspace = lock(&self.workspace);
        if self.rounds.wanted() == number && !open.is_stale() && !closed.is_stale() {
            workspace.apply([Change::InUse(in_use)]);
        }
    }
}
