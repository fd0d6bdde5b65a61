//! One model of a client, with all that its clones share.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use contract_core::{Dialect, Request, Shape};

use serde_json::json;
use tokio::sync::OnceCell;

use crate::address::{Address, process_variable};
use crate::credentials::Credentials;
use crate::error::{Error, ErrorKind};
use crate::net::{Exchange, Network};
use crate::provider::{ModelName, Provider};
use crate::settings::Settings;
use crate::spending::{Budget, Pace};
use crate::wire::{self, Delivery, Nicety, Question, Wire};

#[derive(Clone)]
pub(crate) struct Endpoint {
    pub(crate) settings: Settings,
    pub(crate) network: Network,
    pub(crate) request_pace: Option<Arc<Pace>>,
    pub(crate) token_pace: Option<Arc<Pace>>,
    /// The first has no limit, and only counts.
    pub(crate) budgets: Vec<Budget>,
    pub(crate) lessons: Arc<Lessons>,
}

/// What earlier calls have shown about one server.
#[derive(Default)]
pub(crate) struct Lessons {
    refused: Mutex<Vec<Nicety>>,
    /// A smaller context would make Ollama load the model again.
    widest_context: AtomicU32,
    pub(crate) lacks_responses_api: AtomicBool,
    last_outage: Mutex<Option<Error>>,
    is_quota_spent: AtomicBool,
    is_blind: OnceCell<bool>,
}

/// The way to a model, as the environment has it now.
pub(crate) struct Route {
    pub(crate) address: Address,
    pub(crate) credentials: Credentials,
}

impl Route {
    pub(crate) fn into_chat(self) -> Self {
        Self {
            address: Address { wire: Wire::Chat, is_wire_guessed: false, ..self.address },
            ..self
        }
    }
}

impl Endpoint {
    pub(crate) fn new(name: ModelName) -> Self {
        Self {
            settings: Settings::new(name),
            network: Network::default(),
            request_pace: None,
            token_pace: None,
            budgets: vec![Budget::unlimited()],
            lessons: Arc::default(),
        }
    }

    /// The dialect in which this model takes `shape`.
    pub(crate) fn dialect(&self, shape: &Shape) -> Result<Option<Dialect>, Error> {
        let dialect = self.settings.dialect()?;
        if let Some(dialect) = dialect {
            dialect.schema(shape).map_err(Error::inexpressible)?;
        }
        Ok(dialect)
    }

    /// Finds what is wrong with the settings that a replay needs too.
    pub(crate) fn check(&self, shared: &[Budget]) -> Result<(), Error> {
        if !self.settings.extra.is_object() {
            return Err(Error::setup("the extra body must be a JSON object"));
        }
        if [&self.request_pace, &self.token_pace].into_iter().flatten().any(|pace| pace.is_zero()) {
            return Err(Error::setup("a limit for a minute must be at least 1"));
        }
        if self.settings.context_tokens == Some(0) {
            return Err(Error::setup("the context size must be at least 1"));
        }
        let prices = self.settings.prices.as_ref();
        prices.map_or(Ok(()), crate::spending::Prices::check)?;
        shared.iter().chain(&self.budgets).try_for_each(|budget| budget.check(prices.is_some()))
    }

    pub(crate) fn route(&self, has_tools: bool) -> Result<Route, Error> {
        let mut address = Address::new(&self.settings, &process_variable)?;
        if has_tools && address.wire == Wire::Chat && self.settings.needs_responses_for_tools() {
            (address.wire, address.is_wire_guessed) =
                (Wire::Responses, self.settings.base_url.is_some());
        }
        let mut credentials = Credentials::new(&self.settings, &address, &process_variable)?;
        if let Some(proxy) = self.network.proxy_url() {
            credentials.secrets.add_url(&proxy);
        }
        self.network.transport(&address.base)?;
        let is_chat =
            address.is_wire_guessed && self.lessons.lacks_responses_api.load(Ordering::Relaxed);
        let route = Route { address, credentials };
        Ok(if is_chat { route.into_chat() } else { route })
    }

    /// Ollama answers without a word about the picture that its model cannot see, so it is asked once
    /// what the model can do. A server that does not say gets the picture.
    pub(crate) async fn is_blind(&self, route: &Route) -> bool {
        let Self { settings, network, .. } = self;
        let ask = || async {
            let (Route { address, credentials }, body) =
                (route, &json!({"model": settings.name.model}));
            let exchange = Exchange {
                settings,
                network,
                address,
                credentials,
                delivery: Delivery::Whole,
                body,
            };
            let account = exchange.look_up(address.of_ollama_model()).await?;
            let abilities = account["capabilities"].as_array();
            Ok::<_, Error>(abilities.is_some_and(|all| !all.contains(&"vision".into())))
        };
        settings.name.provider == Provider::Ollama
            && self.lessons.is_blind.get_or_try_init(ask).await.is_ok_and(|is_blind| *is_blind)
    }

    pub(crate) fn question<'a>(
        &'a self,
        request: &'a Request,
        input_tokens: u64,
        delivery: Delivery,
    ) -> Question<'a> {
        let widest = self.lessons.widest_context.load(Ordering::Relaxed);
        let fitting = || wire::context_for(input_tokens, request.max_output_tokens()).max(widest);
        Question {
            settings: &self.settings,
            request,
            delivery,
            context_tokens: self.settings.context_tokens.unwrap_or_else(fitting),
            refused: self.lessons.refused.lock().unwrap_or_else(PoisonError::into_inner).clone(),
        }
    }

    /// Notes how a call ended.
    pub(crate) fn note(&self, error: Option<&Error>) {
        let is_spent = error.is_some_and(|error| error.kind() == ErrorKind::Quota);
        self.lessons.is_quota_spent.store(is_spent, Ordering::Relaxed);
        if let Some(error) = error.filter(|error| error.is_outage()) {
            let named = error.clone().within(&self.settings.name.to_string());
            *self.lessons.last_outage.lock().unwrap_or_else(PoisonError::into_inner) = Some(named);
        }
    }

    pub(crate) fn is_quota_spent(&self) -> bool {
        self.lessons.is_quota_spent.load(Ordering::Relaxed)
    }

    pub(crate) fn last_outage(&self) -> Option<Error> {
        self.lessons.last_outage.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Keeps the form of a question that was answered.
    pub(crate) fn learn(&self, question: &Question<'_>) {
        if self.settings.context_tokens.is_none() {
            self.lessons.widest_context.fetch_max(question.context_tokens, Ordering::Relaxed);
        }
        let mut refused = self.lessons.refused.lock().unwrap_or_else(PoisonError::into_inner);
        for nicety in &question.refused {
            if nicety.is_lesson() && !refused.contains(nicety) {
                refused.push(*nicety);
            }
        }
    }
}
