//! Each change that may affect a result asks for a round of analysis. Rounds that are waiting merge into one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::{Notify, watch};

use crate::cancel::Cancel;
use crate::db::Outdated;
use crate::lock;

#[derive(Default)]
pub struct Rounds {
    wanted: AtomicU64,
    /// Ends the work on the open files, once another round is wanted.
    running: Mutex<Cancel>,
    /// For the next round to free, since that would hold up the loop.
    outdated: Mutex<Vec<Outdated>>,
    pub is_wanted: Notify,
    /// The last round whose findings have gone out, for the open files and for all.
    pub open_done: watch::Sender<u64>,
    pub all_done: watch::Sender<u64>,
}

impl Rounds {
    pub fn want_another(&self, outdated: Outdated) {
        lock(&self.outdated).push(outdated);
        self.wanted.fetch_add(1, Ordering::Relaxed);
        std::mem::take(&mut *lock(&self.running)).cancel();
        self.is_wanted.notify_one();
    }

    /// The round that is wanted now, and what ends it.
    pub fn begin(&self) -> (u64, Cancel) {
        (self.wanted(), lock(&self.running).clone())
    }

    pub fn take_outdated(&self) -> Vec<Outdated> {
        std::mem::take(&mut *lock(&self.outdated))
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
