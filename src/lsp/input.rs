//! Standard input for tower-lsp.

use std::io::{self, Cursor};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::frames;

/// Only well-formed frames, and an `exit` at the end of the input.
pub struct Input {
    /// Unbounded, so that a client which writes without reading can't deadlock with us.
    frames: UnboundedReceiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
}

impl Input {
    pub fn spawn() -> Self {
        let (sender, frames) = unbounded_channel();
        std::thread::spawn(move || {
            frames::filter(io::stdin().lock(), |frame| _ = sender.send(frame));
            // At an end of input tower-lsp would drop what the queued messages have yet to publish.
            std::mem::forget(sender);
        });
        Self {
            frames,
            current: Cursor::default(),
        }
    }
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = Cursor::new(ready!(self.frames.poll_recv(context)).unwrap_or_default());
        }
        Pin::new(&mut self.current).poll_read(context, buffer)
    }
}
