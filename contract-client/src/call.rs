//! One request to one model: it waits for its limits, is sent, and is sent again while that helps.

use std::time::Duration;

use contract_core::{Finish, Request, Usage};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};
use tracing::Instrument;

use crate::complaint::{Complaint, Discretion};
use crate::endpoint::{Endpoint, Route};
use crate::error::{Error, ErrorKind};
use crate::interrupt::Halt;
use crate::listener::Listener;
use crate::net::{Exchange, Trouble};
use crate::span::CallSpan;
use crate::spending::{Budget, Tab};
use crate::wire::{self, Answer, Nicety, Question, Reading};
use crate::{backoff, estimate, picture};

pub(crate) struct Caller<'a> {
    pub(crate) endpoint: &'a Endpoint,
    /// Those of the client's first model, on which its fallbacks draw too.
    pub(crate) shared_budgets: &'a [Budget],
    pub(crate) halt: &'a Halt,
    pub(crate) request: &'a Request,
    /// The estimate for `request`.
    pub(crate) input_tokens: u64,
}

/// Where the tries of one request stand.
struct Progress<'a> {
    question: Question<'a>,
    body: Value,
    reading: Reading,
    usage: Usage,
    retries: u32,
    /// Until the deadline. A wait for the client's own limits takes none of it.
    time_left: Duration,
}

impl Caller<'_> {
    pub(crate) async fn call<L: Listener>(
        &self,
        route: &Route,
        listener: &mut L,
    ) -> Result<Answer, Error> {
        let (settings, secrets) = (&self.endpoint.settings, &route.credentials.secrets);
        if self.has_pictures() && self.halt.unless_closed(self.endpoint.is_blind(route)).await? {
            return Err(picture::blind(&settings.name));
        }
        let question = self.endpoint.question(self.request, self.input_tokens, L::DELIVERY);
        let mut progress = Progress {
            body: route.address.wire.body(&question)?,
            question,
            reading: Reading::default(),
            usage: Usage::default(),
            retries: 0,
            time_left: settings.deadline(),
        };
        // A call that is never let through gets no span.
        let tab = self.admission(&progress.body).await?;
        let span = CallSpan::new(settings, self.request, L::DELIVERY, &route.address.base);
        let outcome =
            self.persist(route, tab, &mut progress, listener).instrument(span.span.clone()).await;
        span.sent(self.request, &progress.body, secrets);
        span.received(&progress.reading, progress.usage, secrets);
        span.ended(&outcome, secrets);
        outcome
    }

    async fn persist(
        &self,
        route: &Route,
        mut tab: Tab,
        progress: &mut Progress<'_>,
        listener: &mut impl Listener,
    ) -> Result<Answer, Error> {
        let provider = self.endpoint.settings.name.provider;
        let is_sensitive = self.request.shape().has_sensitive_values();
        let discretion = Discretion { credentials: &route.credentials, is_sensitive };
        loop {
            match self.try_once(route, tab, progress, listener).await {
                Ok(mut answer) => {
                    if answer.finish == Finish::Refusal {
                        answer.refusal = objection(&progress.reading, discretion);
                    }
                    if progress.question.is_in_conversation()
                        && (!answer.calls.is_empty() || !answer.text.is_empty())
                    {
                        answer.echo =
                            route.address.wire.echo(&progress.question, &progress.reading);
                    }
                    self.endpoint.learn(&progress.question);
                    return Ok(answer);
                }
                Err(Trouble::Complained(complaint)) if complaint.is_refusal() => {
                    let reason = complaint.account(provider, discretion);
                    return Ok(Answer::refused(reason, progress.reading.usage));
                }
                Err(Trouble::Complained(complaint))
                    if self.has_pictures() && complaint.refuses_pictures() =>
                {
                    let account = complaint.account(provider, discretion);
                    return Err(picture::refusal(&format!(
                        "{account}, so its model takes no such picture"
                    )));
                }
                Err(Trouble::Complained(complaint)) => {
                    let error = complaint.error(provider, discretion);
                    if !drops_nicety(route, &complaint, &error, progress) {
                        self.back_off(error, progress).await?;
                    }
                }
                Err(Trouble::Unsent(error) | Trouble::Failed(error)) => {
                    self.back_off(error, progress).await?;
                }
            }
            tab = self.admission(&progress.body).await?;
        }
    }

    fn has_pictures(&self) -> bool {
        picture::of(self.request).next().is_some()
    }

    /// Adds the cost, if the model has prices.
    pub(crate) fn priced(&self, usage: Usage) -> Usage {
        let prices = self.endpoint.settings.prices.filter(|_| usage != Usage::default());
        prices.map_or(usage, |prices| usage.with_cost(prices.cost(usage)))
    }

    /// Waits until the budgets have room for this request.
    pub(crate) async fn open_tab(&self, output_tokens: u64) -> Result<Tab, Error> {
        let budgets = self.shared_budgets.iter().chain(&self.endpoint.budgets).collect();
        let most = Usage::new(self.input_tokens, output_tokens);
        self.halt.unless_closed(Tab::open(budgets, self.priced(most))).await?
    }

    /// Waits for the budgets and for the limits a minute.
    async fn admission(&self, body: &Value) -> Result<Tab, Error> {
        /// What a request with no limit may bring: the longest replies of today's models.
        const UNLIMITED_OUTPUT: u64 = 131_072;
        let tab = self.open_tab(wire::output_limit(body).unwrap_or(UNLIMITED_OUTPUT)).await?;
        let Endpoint { request_pace, token_pace, .. } = self.endpoint;
        let mut turns = Vec::new();
        for (pace, amount) in [(request_pace, 1), (token_pace, self.input_tokens)] {
            if let Some(pace) = pace {
                turns.push((self.halt.unless_closed(pace.turn()).await?, amount));
            }
        }
        for (turn, amount) in turns {
            turn.book(amount);
        }
        Ok(tab)
    }

    async fn try_once<L: Listener>(
        &self,
        route: &Route,
        mut tab: Tab,
        progress: &mut Progress<'_>,
        listener: &mut L,
    ) -> Result<Answer, Trouble> {
        let Endpoint { settings, network, token_pace, .. } = self.endpoint;
        let (Route { address, credentials }, body) = (route, &progress.body);
        let exchange =
            Exchange { settings, network, address, credentials, delivery: L::DELIVERY, body };
        let input_tokens = self.input_tokens;
        // If the caller drops this future, the provider may still bill the prompt.
        tab.charged = self.priced(Usage::new(input_tokens, 0));
        let (reading, start) = (&mut progress.reading, Instant::now());
        *reading = Reading::new(progress.question.is_in_conversation());
        listener.begin();
        let run = timeout(progress.time_left, exchange.run(reading, |text| listener.hear(text)));
        let outcome = match self.halt.unless_abandoned(run).await {
            Ok(Ok(outcome)) => outcome,
            // Only the usage was still to come.
            _ if reading.has_ended() => Ok(()),
            Ok(Err(_)) => Err(self.overdue(route).into()),
            Err(cause) => Err(cause.into()),
        };
        progress.time_left = progress.time_left.saturating_sub(start.elapsed());

        reading.usage = self.priced(reading.usage);
        progress.usage = [progress.usage, reading.usage].into_iter().sum();
        tab.reported = reading.usage;
        tab.charged = self.priced(charge(&outcome, reading, input_tokens));
        if let Some(pace) = token_pace {
            pace.settle(
                input_tokens,
                tab.charged.input_tokens().saturating_add(tab.charged.output_tokens()),
            );
        }
        outcome?;
        Ok(reading.answer()?)
    }

    /// Waits until it is time for a retry, or gives the error back.
    async fn back_off(&self, error: Error, progress: &mut Progress<'_>) -> Result<(), Error> {
        let settings = &self.endpoint.settings;
        let wait = backoff::wait(&error, progress.retries)
            .filter(|wait| progress.retries < settings.retries && *wait < progress.time_left);
        let Some(wait) = wait else { return Err(error) };
        let (provider, status) = (settings.name.provider.name(), error.status());
        tracing::warn!(target: LOG_TARGET, provider, kind = ?error.kind(), status, ?wait, "a call failed and will be made again");
        progress.retries += 1;
        progress.time_left = progress.time_left.saturating_sub(wait);
        self.halt.unless_closed(sleep(wait)).await
    }

    fn overdue(&self, route: &Route) -> Error {
        let (origin, deadline) = (route.address.origin(), self.endpoint.settings.deadline());
        let message = format!(
            "the call to {origin} had not ended at its deadline of {deadline:?}; raise the deadline, or ask for less"
        );
        Error::new(ErrorKind::Deadline, message)
    }
}

/// Log filters name it, so it does not follow the module's path.
const LOG_TARGET: &str = "contract_client::client";

/// Why the model declined. Where its words may hold a `sensitive` value, only the finish reason is told.
fn objection(reading: &Reading, discretion: Discretion<'_>) -> Option<String> {
    let words = reading.objection.as_ref().filter(|_| !discretion.is_sensitive);
    let reason = reading.reason.as_ref().filter(|_| reading.objection.is_none());
    Some(discretion.credentials.secrets.quote(words.or(reason)?))
}

/// What a try counts for. Where a provider may bill tokens that it did not report, they are estimated.
fn charge(outcome: &Result<(), Trouble>, reading: &Reading, input_tokens: u64) -> Usage {
    let reported = reading.usage;
    match outcome {
        Ok(()) if reported != Usage::default() => reported,
        Err(Trouble::Unsent(_)) => reported,
        Err(Trouble::Complained(complaint)) if complaint.is_unbilled() => reported,
        _ => {
            let input = Some(reported.input_tokens()).filter(|tokens| *tokens > 0);
            let output = reported
                .output_tokens()
                .max(estimate::reply_tokens(&reading.text, &reading.calls()));
            Usage::new(input.unwrap_or(input_tokens), output)
                .with_cache(reported.cached_tokens(), reported.cache_write_tokens())
        }
    }
}

/// Leaves out what the server objects to, if the client had added it of its own accord.
fn drops_nicety(
    route: &Route,
    complaint: &Complaint,
    error: &Error,
    progress: &mut Progress<'_>,
) -> bool {
    // OpenAI answers 403 to a request for log-probabilities that a model does not give.
    if error.kind() != ErrorKind::Request && error.status() != Some(403) {
        return false;
    }
    for nicety in Nicety::named_in(&complaint.blame()) {
        let mut question = progress.question.clone();
        question.refused.push(nicety);
        if let Ok(body) = route.address.wire.body(&question)
            && body != progress.body
        {
            tracing::warn!(target: LOG_TARGET, ?nicety, "the server refused a setting, which is now left out");
            (progress.question, progress.body) = (question, body);
            return true;
        }
    }
    false
}
