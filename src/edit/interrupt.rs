//! Holds Ctrl+C back while a file is written, so that no draft and no half of a file stays behind.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

struct Signals {
    /// While it is set, a signal ends the program at once.
    may_end: Arc<AtomicBool>,
    /// The signal that came, or 0.
    held_back: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let (may_end, held_back) = (
        Arc::new(AtomicBool::new(true)),
        Arc::<AtomicUsize>::default(),
    );
    for signal in [SIGINT, SIGTERM] {
        // If the system refuses, the signal acts as it always does.
        if flag::register_conditional_default(signal, may_end.clone()).is_ok() {
            _ = flag::register_usize(signal, held_back.clone(), signal as usize);
        }
    }
    Signals { may_end, held_back }
});

pub fn without_interruption<T>(work: impl FnOnce() -> T) -> T {
    SIGNALS.may_end.store(false, Ordering::SeqCst);
    let result = work();
    SIGNALS.may_end.store(true, Ordering::SeqCst);
    let signal = SIGNALS.held_back.load(Ordering::SeqCst);
    if signal != 0 {
        _ = low_level::emulate_default_handler(signal as i32);
    }
    result
}
