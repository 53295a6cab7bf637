//! Shares work with a second thread.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::cancel::Cancel;
use crate::lock;

/// As much as the main thread has, on which the command line does the same work.
pub const STACK_BYTES: usize = 8 << 20;

/// Work that is done sooner isn't worth a thread.
const ALONE_FOR: Duration = Duration::from_millis(2);

/// `work` on each item, with the results in the items' order.
pub fn map<I: Sync, T: Send>(items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let take_one = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let Some(item) = items.get(index) else {
            return false;
        };
        let result = work(item);
        lock(&results).push((index, result));
        true
    };
    let start = Instant::now();
    while start.elapsed() < ALONE_FOR && take_one() {}
    if next.load(Ordering::Relaxed) < items.len() {
        let take_all = || while take_one() {};
        join(take_all, take_all);
    }
    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Does both at once.
pub fn join<A, B: Send>(first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
    let cancel = Cancel::current();
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || cancel.run(&second));
        let ours = first();
        match thread.map(|it| it.join()) {
            Ok(Ok(Some(theirs))) => (ours, theirs),
            Ok(_) => std::panic::resume_unwind(Box::new(())),
            // The system has no room for a thread.
            Err(_) => (ours, second()),
        }
    })
}
