//! Locks that outlive a panic.

/// A panic is answered and the server goes on, so a lock that was held in one must still open.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
