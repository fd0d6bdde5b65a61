//! The tools of a turn, and its limits.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use jiff::civil::Date;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::catalog::Catalog;
use super::tool::{Tool, Work};
use crate::extract::{OutputTokens, ToolCall, ToolChoice, shown_name};
use crate::guard::{Accepted, Guard};
use crate::outcome::Rejection;
use crate::tell::Dialect;
use crate::text::Language;

type Watcher<'a> = Arc<dyn Fn(&ToolCall, Option<&Rejection>) + Send + Sync + 'a>;

/// The tools that a model may call in a [`Conversation`](crate::Conversation), and the limits of a
/// turn. Make it once, or once for each actor of a gate. It is cheap to clone, and `Send` and `Sync`.
/// `A` is the type of its
/// [answer](Self::answer), if it has one.
///
/// ```
/// use contract_core::testing::ScriptedModel;
/// use contract_core::{Contract, Conversation, Guard, ToolCall, Toolbox};
///
/// /// Finds an order.
/// #[derive(serde::Deserialize, Contract)]
/// struct LookUp {
///     #[contract(grounded)]
///     order: String,
/// }
///
/// let tools = Toolbox::new().tool(Guard::<LookUp>::new(), |call| async move {
///     Ok::<_, String>(format!("{} has shipped.", call.order))
/// });
/// let call = |order: &str| ToolCall::new("", "LookUp", format!(r#"{{"order": "{order}"}}"#));
/// let model = ScriptedModel::new([call("A-99"), call("A-17")]).then("It has shipped.");
///
/// let mut chat = Conversation::new("You are the support desk of a shop.");
/// let turn = chat.user("Where is order A-17?").run(&model, &tools)?;
/// assert_eq!(turn.text(), "It has shipped.");
/// assert_eq!(chat.messages()[2].content(), "A-17 has shipped."); // A-99 never ran
/// # Ok::<(), contract_core::Failure>(())
/// ```
pub struct Toolbox<'a, A = Value> {
    pub(super) kit: Kit<'a>,
    pub(super) answer: Option<Guard<A>>,
}

/// All of a toolbox but the type of its answer.
#[derive(Clone)]
pub(super) struct Kit<'a> {
    /// With the one that gives the answer.
    pub(super) tools: Vec<Tool<'a>>,
    pub(super) choice: ToolChoice,
    pub(super) requires_answer: bool,
    pub(super) allows_parallel_calls: bool,
    pub(super) is_in_prompt: bool,
    pub(super) limits: TurnLimits,
    language: Option<Language>,
    pub(super) watcher: Option<Watcher<'a>>,
    /// One for each dialect. A change to the tools starts it afresh.
    catalogs: Arc<Mutex<HashMap<Dialect, Arc<Catalog>>>>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct TurnLimits {
    pub(super) corrections: u32,
    pub(super) steps: u32,
    pub(super) tokens: u64,
    /// The first and the most, if they were chosen.
    pub(super) output_tokens: OutputTokens,
    pub(super) result_bytes: usize,
    pub(super) timeout: Duration,
}

impl Toolbox<'_> {
    /// No tools yet, and the default limits.
    pub fn new() -> Self {
        let limits = TurnLimits {
            corrections: 2,
            steps: 12,
            tokens: 1_000_000,
            output_tokens: OutputTokens::DEFAULT,
            result_bytes: 32 << 10,
            timeout: Duration::from_mins(1),
        };
        let kit = Kit {
            tools: Vec::new(),
            choice: ToolChoice::Auto,
            requires_answer: false,
            allows_parallel_calls: true,
            is_in_prompt: false,
            limits,
            language: None,
            watcher: None,
            catalogs: Arc::default(),
        };
        Self { kit, answer: None }
    }
}

/// What the model may call.
impl<'a, A> Toolbox<'a, A> {
    /// Adds the tool that [`Tool::new`] makes. A gate's tool is added [`with`](Self::with).
    #[must_use]
    pub fn tool<T, F, R, E>(
        self,
        guard: Guard<T>,
        handler: impl Fn(Accepted<T>) -> F + Send + Sync + 'a,
    ) -> Self
    where
        T: DeserializeOwned + Send + 'a,
        F: Future<Output = Result<R, E>> + Send + 'a,
        R: Serialize + 'a,
        E: Display + 'a,
    {
        self.with(Tool::new(guard, handler))
    }

    /// Adds a tool. A turn fails if two have one name.
    #[must_use]
    pub fn with(mut self, tool: Tool<'a>) -> Self {
        self.kit.tools.push(tool);
        self.kit.catalogs = Arc::default();
        self
    }

    /// Lets a turn end in a value that passes `guard`, which the model gives as a call of the tool
    /// `final_answer`. It may still end in words, such as a question to the user.
    ///
    /// ```
    /// use contract_core::testing::ScriptedModel;
    /// use contract_core::{Contract, Conversation, Guard, ToolCall, Toolbox};
    ///
    /// #[derive(serde::Deserialize, Contract)]
    /// struct Booking {
    ///     #[contract(grounded)]
    ///     guests: u8,
    /// }
    ///
    /// let tools = Toolbox::new().answer(Guard::<Booking>::new());
    /// let model = ScriptedModel::new([ToolCall::new("", "final_answer", r#"{"guests": 4}"#)]);
    /// let turn = Conversation::new("Take bookings.").user("A table for four.").run(&model, &tools)?;
    /// assert_eq!(turn.answer().map(|booking| booking.guests), Some(4));
    /// # Ok::<(), contract_core::Failure>(())
    /// ```
    pub fn answer<B>(self, guard: Guard<B>) -> Toolbox<'a, B> {
        let mut kit = self.kit;
        kit.tools.retain(|tool| !matches!(tool.work, Work::Answer));
        let tool = Tool::of(&guard, Work::Answer).named("final_answer");
        Toolbox { kit, answer: Some(guard) }.with(tool)
    }

    /// Lets a turn end only in its [answer](Self::answer), and never in words.
    #[must_use]
    pub fn require_answer(mut self) -> Self {
        self.kit.requires_answer = true;
        self
    }

    /// Whether the model must call a tool. A demand holds until it has tried one such call in a turn.
    #[must_use]
    pub fn choice(mut self, choice: ToolChoice) -> Self {
        self.kit.choice = choice;
        self
    }

    /// Whether one reply may hold several calls, as it may by default. If not, only its first runs.
    #[must_use]
    pub fn parallel_calls(mut self, are_allowed: bool) -> Self {
        self.kit.allows_parallel_calls = are_allowed;
        self
    }

    /// Describes the tools in the system message, and gives calls and results as text. That works
    /// with any [`Model`](crate::Model), also one that knows nothing of tools.
    #[must_use]
    pub fn in_prompt(mut self) -> Self {
        self.kit.is_in_prompt = true;
        self
    }

    /// The language of all that the library tells the model. By default it is the first guard's.
    #[must_use]
    pub fn language(mut self, language: Language) -> Self {
        (self.kit.language, self.kit.catalogs) = (Some(language), Arc::default());
        self
    }

    /// Shows `watcher` each call once it is checked: with its clean arguments just before it runs,
    /// or with the reason that it does not. The arguments are not masked.
    #[must_use]
    pub fn watch(
        mut self,
        watcher: impl Fn(&ToolCall, Option<&Rejection>) + Send + Sync + 'a,
    ) -> Self {
        self.kit.watcher = Some(Arc::new(watcher));
        self
    }
}

/// What one run of a turn may spend.
impl<A> Toolbox<'_, A> {
    /// How many replies in a row may have a fault and get another try: two by default.
    #[must_use]
    pub fn corrections(mut self, count: u32) -> Self {
        self.kit.limits.corrections = count;
        self
    }

    /// How many replies the model may give, corrections included: 12 by default.
    #[must_use]
    pub fn steps(mut self, count: u32) -> Self {
        self.kit.limits.steps = count;
        self
    }

    /// After this many tokens of input and output, no further request is made: a million by default.
    /// Where a model reports none, four bytes count as one.
    #[must_use]
    pub fn total_tokens(mut self, count: u64) -> Self {
        self.kit.limits.tokens = count;
        self
    }

    /// As [`Extractor::output_tokens`](crate::Extractor::output_tokens), with the same defaults.
    #[must_use]
    pub fn output_tokens(mut self, first: u32, most: u32) -> Self {
        self.kit.limits.output_tokens = OutputTokens::chosen(first, most);
        self
    }

    /// A longer result is cut off, and the model is told so: 32 KiB by default.
    #[must_use]
    pub fn result_bytes(mut self, bytes: usize) -> Self {
        self.kit.limits.result_bytes = bytes;
        self
    }

    /// How long a call's rules may take, and then its handler: a minute each by default. The future
    /// is then dropped, so a handler that blocks its thread cannot be stopped.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.kit.limits.timeout = timeout;
        self
    }
}

impl<'a> Kit<'a> {
    pub(super) fn language(&self) -> Language {
        let of_guard = || Some(self.tools.first()?.guard.settings.language);
        self.language.or_else(of_guard).unwrap_or_default()
    }

    pub(super) fn today(&self) -> Option<Date> {
        self.tools.iter().find_map(|tool| tool.guard.settings.today)
    }

    pub(super) fn timeout(&self, tool: &Tool<'_>) -> Duration {
        tool.timeout.unwrap_or(self.limits.timeout)
    }

    pub(super) fn named(&self, name: &str) -> Option<&Tool<'a>> {
        self.tools.iter().find(|tool| tool.name == name)
    }

    pub(super) fn has_handlers(&self) -> bool {
        self.tools.iter().any(|tool| !matches!(tool.work, Work::Answer))
    }

    pub(super) fn answer_tool(&self) -> Option<&Tool<'a>> {
        self.tools.iter().find(|tool| matches!(tool.work, Work::Answer))
    }

    pub(super) fn catalog(&self, dialect: Dialect) -> Arc<Catalog> {
        let mut catalogs = self.catalogs.lock().unwrap_or_else(PoisonError::into_inner);
        let make = || Arc::new(Catalog::new(&self.tools, dialect, self.language()));
        Arc::clone(catalogs.entry(dialect).or_insert_with(make))
    }

    /// What is wrong with it, before anything is sent.
    pub(super) fn flaw(&self) -> Option<String> {
        let mut names = HashSet::new();
        for tool in &self.tools {
            if !names.insert(&tool.name) {
                let name = shown_name(&tool.name);
                return Some(format!(
                    "two tools are named `{name}`; rename one with `Tool::named`"
                ));
            }
            if let Some(flaw) = tool.guard.flaw() {
                return Some(flaw.to_string());
            }
        }
        match &self.choice {
            ToolChoice::Named(name) if self.named(name).is_none() => {
                Some(format!("the tool that is chosen, `{}`, is not there", shown_name(name)))
            }
            ToolChoice::Required if self.tools.is_empty() => {
                Some("a call is required, and there is no tool".to_owned())
            }
            _ if self.requires_answer && self.answer_tool().is_none() => Some(
                "an answer is required, and `Toolbox::answer` has given no contract".to_owned(),
            ),
            _ => None,
        }
    }
}

impl Default for Toolbox<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<A> Clone for Toolbox<'_, A> {
    fn clone(&self) -> Self {
        Self { kit: self.kit.clone(), answer: self.answer.clone() }
    }
}

impl<A> fmt::Debug for Toolbox<'_, A> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Kit { tools, choice, limits, .. } = &self.kit;
        let mut fields = formatter.debug_struct("Toolbox");
        fields
            .field("tools", tools)
            .field("choice", choice)
            .field("limits", limits)
            .finish_non_exhaustive()
    }
}
