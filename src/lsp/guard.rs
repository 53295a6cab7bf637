//! Stands between tower-lsp's transport and its service, for what the latter gets wrong.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::{Mutex, mpsc};
use tower_lsp::LspService;
use tower_lsp::jsonrpc::{Error, Request, Response};
use tower_service::Service;

use super::Handlers;

/// Stands in for a frame that couldn't be read. Its parameters are the error to answer with.
pub const REFUSAL_METHOD: &str = "combat-ls/refuse";

/// Panics in a handler, so that the guard can be tested in the very binary that ships.
pub const PANIC_METHOD: &str = "combat-ls/panic";

pub struct Guard(Arc<Mutex<Guarded>>);

struct Guarded {
    service: LspService<Handlers>,
    is_shut_down: bool,
    exit: mpsc::UnboundedSender<i32>,
}

impl Guard {
    /// The receiver gets the exit status when it is time to end.
    pub fn new(service: LspService<Handlers>) -> (Self, mpsc::UnboundedReceiver<i32>) {
        let (exit, receiver) = mpsc::unbounded_channel();
        (
            Self(Arc::new(Mutex::new(Guarded {
                service,
                is_shut_down: false,
                exit,
            }))),
            receiver,
        )
    }
}

impl Service<Request> for Guard {
    type Response = Option<Response>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Option<Response>, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    /// The service sees a message only in its turn, so one sent right behind `initialize` isn't dropped as too early.
    fn call(&mut self, request: Request) -> Self::Future {
        let guarded = self.0.clone();
        Box::pin(async move {
            let response = guarded.lock().await.handle(request).await;
            if response.is_none() {
                // Lets out what was published, or the next answer could overtake it.
                tokio::task::yield_now().await;
            }
            Ok(response)
        })
    }
}

impl Guarded {
    async fn handle(&mut self, mut request: Request) -> Option<Response> {
        let id = request.id().cloned();
        match request.method() {
            "exit" => {
                // Output is written on this thread, so one pause lets all of it out.
                tokio::time::sleep(Duration::from_millis(1)).await;
                _ = self.exit.send(i32::from(!self.is_shut_down));
                return None;
            }
            "shutdown" => {
                self.is_shut_down = true;
                // tower-lsp refuses the `params: null` that some clients send.
                request = Request::build("shutdown").id(id.clone()?).finish();
            }
            REFUSAL_METHOD => {
                let error = request
                    .params()
                    .and_then(|error| serde_json::from_value(error.clone()).ok());
                return Some(Response::from_error(
                    id?,
                    error.unwrap_or_else(Error::invalid_request),
                ));
            }
            _ => {}
        }
        match AssertUnwindSafe(async { self.service.call(request).await })
            .catch_unwind()
            .await
        {
            Ok(response) => response.ok().flatten(),
            Err(_) => Some(Response::from_error(id?, Error::internal_error())),
        }
    }
}
