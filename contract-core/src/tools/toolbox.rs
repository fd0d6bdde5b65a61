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
/// turn.
///
/// Create a toolbox once and reuse it. If it has a gate's tool, create one toolbox for each actor.
/// A toolbox is cheap to clone, and it is `Send` and `Sync`. `A` is the type of the turn's
/// [answer](Self::answer), if there is one.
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
    /// Creates a toolbox with no tools and the default limits.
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
    /// Adds a tool that is made from a guard and a handler; see [`Tool::new`].
    ///
    /// To add a gate's tool, use [`with`](Self::with).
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

    /// Adds a tool.
    ///
    /// A turn fails if two tools have the same name.
    #[must_use]
    pub fn with(mut self, tool: Tool<'a>) -> Self {
        self.kit.tools.push(tool);
        self.kit.catalogs = Arc::default();
        self
    }

    /// Lets a turn end with a value that passes `guard`.
    ///
    /// The model sends the value by calling the tool `final_answer`. The turn may still end with
    /// text, such as a question to the user.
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

    /// Requires a turn to end with its [answer](Self::answer), and never with text.
    #[must_use]
    pub fn require_answer(mut self) -> Self {
        self.kit.requires_answer = true;
        self
    }

    /// Sets whether the model must call a tool, and which tool.
    ///
    /// A requirement to call a tool applies only until the model has tried one matching call in the
    /// turn.
    #[must_use]
    pub fn choice(mut self, choice: ToolChoice) -> Self {
        self.kit.choice = choice;
        self
    }

    /// Sets whether one reply may hold several tool calls, which is allowed by default.
    ///
    /// If it is not allowed, only the first call of a reply runs.
    #[must_use]
    pub fn parallel_calls(mut self, are_allowed: bool) -> Self {
        self.kit.allows_parallel_calls = are_allowed;
        self
    }

    /// Describes the tools in the system message, and sends calls and results as text.
    ///
    /// This works with any [`Model`](crate::Model), even a model that knows nothing of tools.
    #[must_use]
    pub fn in_prompt(mut self) -> Self {
        self.kit.is_in_prompt = true;
        self
    }

    /// Sets the language of everything that the library tells the model.
    ///
    /// The default is the language of the first tool's guard.
    #[must_use]
    pub fn language(mut self, language: Language) -> Self {
        (self.kit.language, self.kit.catalogs) = (Some(language), Arc::default());
        self
    }

    /// Shows `watcher` each tool call after the call is checked.
    ///
    /// The watcher gets an accepted call with its clean arguments, just before the call runs. If a
    /// call does not run, the watcher also gets the reason. The arguments are not masked.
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
    /// Sets how many faulty replies in a row may get a correction.
    ///
    /// The default is two.
    #[must_use]
    pub fn corrections(mut self, count: u32) -> Self {
        self.kit.limits.corrections = count;
        self
    }

    /// Sets how many replies the model may send, including corrections.
    ///
    /// The default is 12.
    #[must_use]
    pub fn steps(mut self, count: u32) -> Self {
        self.kit.limits.steps = count;
        self
    }

    /// Sets the number of input and output tokens after which no further request is made.
    ///
    /// The default is a million. If a model reports no usage, four bytes count as one token.
    #[must_use]
    pub fn total_tokens(mut self, count: u64) -> Self {
        self.kit.limits.tokens = count;
        self
    }

    /// Sets the limit on output tokens for each reply.
    ///
    /// The arguments and defaults are the same as for
    /// [`Extractor::output_tokens`](crate::Extractor::output_tokens).
    #[must_use]
    pub fn output_tokens(mut self, first: u32, most: u32) -> Self {
        self.kit.limits.output_tokens = OutputTokens::chosen(first, most);
        self
    }

    /// Sets the largest size of a tool's result.
    ///
    /// The default is 32 KiB. A longer result is cut off, and the model is told so.
    #[must_use]
    pub fn result_bytes(mut self, bytes: usize) -> Self {
        self.kit.limits.result_bytes = bytes;
        self
    }

    /// Sets how long a call's business rules may take, and how long its handler may take.
    ///
    /// The default is a minute for each. After the timeout the future is dropped, so a handler that
    /// blocks its thread cannot be stopped.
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
