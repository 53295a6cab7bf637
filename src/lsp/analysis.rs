//! Keeps the findings up to date. One thread does the open files. Another does the rest of the editor's folders,
//! so that no search holds up a keystroke.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};

use super::outbox::Outgoing;
use super::publish::Published;
use super::session::Session;
use crate::cancel::{Cancel, stop_if_cancelled};
use crate::db::{Change, Snapshot};
use crate::lock;
use crate::parallel::STACK_BYTES;
use crate::project::{self, ClosedUnits, OpenUnits};
use crate::text::PathKey;

struct Analysis {
    session: Arc<Session>,
    published: Mutex<Published>,
    wake_open: SyncSender<()>,
    wake_closed: SyncSender<()>,
    /// For the thread that does the folders.
    next_round: Mutex<Option<Round>>,
}

/// A round whose open files are done.
struct Round {
    number: u64,
    snapshot: Snapshot,
    open: OpenUnits,
}

pub fn start(session: Arc<Session>) {
    let ((wake_open, open), (wake_closed, closed)) = (sync_channel(1), sync_channel(1));
    let analysis = Arc::new(Analysis {
        session,
        published: Mutex::default(),
        wake_open,
        wake_closed,
        next_round: Mutex::default(),
    });
    analysis.spawn("open files", open, Analysis::analyse_open);
    analysis.spawn("folders", closed, Analysis::analyse_closed);
    // This task gets its turn only when the loop has no message left, so a burst of edits is analysed once.
    tokio::spawn(async move {
        loop {
            analysis.session.rounds.is_wanted.notified().await;
            _ = analysis.wake_open.try_send(());
        }
    });
}

impl Analysis {
    /// Does `work` on a thread of its own, each time that it is woken.
    fn spawn(self: &Arc<Self>, name: &str, wakes: Receiver<()>, work: fn(&Self)) {
        let analysis = Arc::downgrade(self);
        let thread = std::thread::Builder::new()
            .name(name.into())
            .stack_size(STACK_BYTES);
        let repeat = move || {
            while wakes.recv().is_ok()
                && let Some(analysis) = analysis.upgrade()
            {
                work(&analysis);
            }
        };
        thread
            .spawn(repeat)
            .expect("the system has room for a thread");
    }

    fn analyse_open(&self) {
        let session = &*self.session;
        let ((number, cancel), snapshot) = {
            let mut workspace = lock(&session.workspace);
            (session.rounds.begin(), workspace.snapshot())
        };
        let outdated = session.rounds.take_outdated();
        let analysed = cancel.run(|| {
            self.show_edited_scripts(&snapshot);
            // After what the user waits for, and before all NPCs need that room again.
            drop(outdated);
            project::open_units(&snapshot)
        });
        if session.rounds.wanted() != number {
            return;
        }
        let show = |open| {
            lock(&self.published).show_open(session, &snapshot, &open);
            open
        };
        let Some(open) = analysed.and_then(|open| Cancel::default().run(|| show(open))) else {
            // A panic is logged, and leaves the findings as they were.
            session.outbox.send(Outgoing::OpenDone(number));
            return session.outbox.send(Outgoing::AllDone(number));
        };
        if open.is_stale() {
            _ = self.wake_open.try_send(());
            return;
        }
        session.outbox.send(Outgoing::OpenDone(number));
        *lock(&self.next_round) = Some(Round {
            number,
            snapshot,
            open,
        });
        _ = self.wake_closed.try_send(());
    }

    /// They go first, since an edit to an item or a helper has every NPC run again.
    fn show_edited_scripts(&self, snapshot: &Snapshot) {
        let edited = lock(&self.published).edited(snapshot);
        for buffer in edited {
            if let Some(subject) = project::subject_of(snapshot, &buffer.path)
                && subject.is_content_script()
            {
                let (id, root) = (subject.unit.id(), PathKey::new(subject.unit.id().root()));
                let Some(earlier) = lock(&self.published).findings_of(&root) else {
                    continue;
                };
                let findings = project::early_findings(snapshot, id, &subject.file.key, &earlier);
                stop_if_cancelled();
                lock(&self.published).show_one(&self.session, &root, buffer, &findings);
            }
        }
    }

    fn analyse_closed(&self) {
        let Some(round) = lock(&self.next_round).take() else {
            return;
        };
        let show = || {
            let closed = project::closed_units(&round.snapshot, &round.open);
            lock(&self.published).show_closed(&self.session, &closed);
            closed
        };
        if let Some(closed) = Cancel::default().run(show) {
            if round.open.is_stale() || closed.is_stale() {
                _ = self.wake_open.try_send(());
                return;
            }
            self.evict(&round, &closed);
        }
        self.session.outbox.send(Outgoing::AllDone(round.number));
    }

    fn evict(&self, round: &Round, closed: &ClosedUnits) {
        let session = &self.session;
        if !lock(&session.workspace).may_hold_unused() {
            return;
        }
        let mut in_use = closed.in_use(&round.open);
        // Its files stay watched, even if they are closed and in none of the editor's folders.
        if let Some(report) = lock(&session.live_report).clone() {
            in_use.keep_whole(&report);
        }
        let mut workspace = lock(&session.workspace);
        if session.rounds.wanted() == round.number && !round.open.is_stale() && !closed.is_stale() {
            workspace.apply([Change::InUse(in_use)]);
            session.tell_if_report_is_outdated();
        }
    }
}
