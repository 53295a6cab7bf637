//! Each change that may affect a result asks for a round of analysis. Rounds that are waiting merge into one.

use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::{Notify, watch};

#[derive(Default)]
pub struct Rounds {
    wanted: AtomicU64,
    pub is_wanted: Notify,
    /// The last round whose findings have gone out, for the open files and for all.
    pub open_done: watch::Sender<u64>,
    pub all_done: watch::Sender<u64>,
}

impl Rounds {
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
