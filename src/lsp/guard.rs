//! Stands between tower-lsp's transport and its service, for what the latter gets wrong.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, ready};
use serde_json::Value;
use tokio::sync::RwLock;
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::LspService;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::lsp_types::InitializeParams;
use tower_service::Service;

use super::handlers::Handlers;
use super::lenient::without_unknown_values;

/// Stands in for a frame that couldn't be read. Its parameters are the error to answer with.
pub const REFUSAL_METHOD: &str = "combat-ls/refuse";

/// How long `exit` waits for the answers to earlier requests.
const LAST_ANSWERS: Duration = Duration::from_secs(5);

type Answer = BoxFuture<'static, Option<Response>>;

pub struct Guard {
    service: LspService<Handlers>,
    is_shut_down: bool,
    /// Each request that is not yet answered holds it for reading.
    unanswered: Arc<RwLock<()>>,
    /// Gets the exit status when it is time to end.
    exit: UnboundedSender<i32>,
}

impl Service<Request> for Guard {
    type Response = Option<Response>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Option<Response>, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> Self::Future {
        self.handle(request).map(Ok).boxed()
    }
}

impl Guard {
    pub fn new(service: LspService<Handlers>, exit: UnboundedSender<i32>) -> Self {
        Self {
            service,
            is_shut_down: false,
            unanswered: Arc::default(),
            exit,
        }
    }

    fn handle(&mut self, request: Request) -> Answer {
        log::debug!("Received {}", request.method());
        let params = || request.params().cloned().unwrap_or_default();
        match (request.method(), request.id().cloned()) {
            ("exit", _) => self.exit(),
            ("initialize", Some(id)) => {
                let params = without_unknown_values::<InitializeParams>(params());
                self.end_with_parent(&params["processId"]);
                self.pass_on(Request::build("initialize").id(id).params(params).finish())
            }
            // tower-lsp refuses the `params: null` that some clients send.
            ("shutdown", Some(id)) => {
                self.is_shut_down = true;
                self.pass_on(Request::build("shutdown").id(id).finish())
            }
            (REFUSAL_METHOD, Some(id)) => refuse(
                id,
                serde_json::from_value(params()).unwrap_or_else(|_| Error::invalid_request()),
            ),
            // tower-lsp would leave it without an answer.
            (method, Some(id)) if method.starts_with("$/") => refuse(id, Error::method_not_found()),
            _ => self.pass_on(request),
        }
    }

    /// The handler runs up to its first wait before the next message is read. So changes are applied in order,
    /// and a request sees just those that came before it.
    fn pass_on(&mut self, request: Request) -> Answer {
        let id = request.id().cloned();
        let mut answer = AssertUnwindSafe(self.service.call(request))
            .catch_unwind()
            .map(|outcome| match outcome {
                Ok(response) => response.ok().flatten(),
                Err(_) => Some(Response::from_error(id?, Error::internal_error())),
            })
            .boxed();
        if let Some(response) = (&mut answer).now_or_never() {
            return ready(response).boxed();
        }
        let unanswered = self.unanswered.clone().try_read_owned();
        answer.inspect(|_| drop(unanswered)).boxed()
    }

    fn exit(&self) -> Answer {
        let (exit, unanswered) = (self.exit.clone(), self.unanswered.clone());
        let status = i32::from(!self.is_shut_down);
        Box::pin(async move {
            _ = tokio::time::timeout(LAST_ANSWERS, unanswered.write()).await;
            // Output is written on this thread, so one pause lets all of it out.
            tokio::time::sleep(Duration::from_millis(1)).await;
            _ = exit.send(status);
            None
        })
    }

    /// A process that can't be found is in another container, or on another machine.
    fn end_with_parent(&self, process_id: &Value) {
        let process_id = process_id.as_i64().and_then(|id| i32::try_from(id).ok());
        let Some(Ok(mut parent)) = process_id
            .filter(|&id| id > 0)
            .map(waitpid_any::WaitHandle::open)
        else {
            return;
        };
        let exit = self.exit.clone();
        std::thread::spawn(move || {
            if parent.wait().is_ok() {
                _ = exit.send(1);
            }
        });
    }
}

fn refuse(id: Id, error: Error) -> Answer {
    log::warn!("Refused a message: {}", error.message);
    ready(Some(Response::from_error(id, error))).boxed()
}
