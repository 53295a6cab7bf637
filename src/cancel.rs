//! Ends work that nobody waits for any more.
//!
//! The work is unwound, as in rust-analyzer, so that no function in between has to return an error for it.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static CURRENT: RefCell<Option<Cancel>> = const { RefCell::new(None) };
}

#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// That of the work on this thread.
    pub fn current() -> Self {
        CURRENT.with_borrow(Clone::clone).unwrap_or_default()
    }

    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Runs `work` on this thread. It gives nothing if it is cancelled, or panics.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let outer = CURRENT.replace(Some(self.clone()));
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        CURRENT.set(outer);
        result.ok()
    }
}

/// Call this in a loop that can run for long.
pub fn stop_if_cancelled() {
    let is_cancelled = CURRENT.with_borrow(|current| {
        current
            .as_ref()
            .is_some_and(|cancel| cancel.0.load(Ordering::Relaxed))
    });
    if is_cancelled {
        // Unlike a panic, this isn't logged.
        std::panic::resume_unwind(Box::new(()));
    }
}
