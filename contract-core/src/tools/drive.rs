//! The two thin loops around an open turn.

use serde::de::DeserializeOwned;

use super::open_turn::OpenTurn;
use super::toolbox::Toolbox;
use super::turn::Turn;
use crate::extract::{Cause, Conversation, Entry, Failure, IntoResponse, Lineup, Model};
use crate::tell::Dialect;

impl Conversation {
    /// Lets a blocking model take its turn.
    ///
    /// The model calls tools until it answers, or until a call waits for approval. To continue a
    /// paused or failed turn, run the conversation again. If the turn has already ended, this
    /// method returns its final text or answer again and calls no model.
    ///
    /// Handlers run on this thread, with no runtime.
    ///
    /// # Errors
    /// A limit of the toolbox was reached, or the model could not be asked. The results of the
    /// calls that ran stay in the conversation, so store it in any case.
    pub fn run<A: DeserializeOwned>(
        &mut self,
        mut model: impl Model<Output: IntoResponse>,
        tools: &Toolbox<'_, A>,
    ) -> Result<Turn<A>, Failure> {
        let lineup = self.lineup(&model, tools).map_err(Failure::setup)?;
        let mut turn = self.start(tools, lineup);
        while let Some(request) = turn.next_request() {
            turn.receive(model.complete(request));
        }
        turn.finish()
    }

    /// Lets an async model take its turn, on any runtime; see [`run`](Self::run).
    ///
    /// If you drop the future, the conversation stays as it was after the last reply whose tool
    /// calls had all ended.
    ///
    /// # Errors
    /// Fails in the same cases as [`run`](Self::run).
    pub async fn run_async<A: DeserializeOwned>(
        &mut self,
        mut model: impl Model<Output: IntoFuture<Output: IntoResponse>>,
        tools: &Toolbox<'_, A>,
    ) -> Result<Turn<A>, Failure> {
        let lineup = self.lineup(&model, tools).map_err(Failure::setup)?;
        let mut turn = self.start(tools, lineup);
        while let Some(request) = turn.next_request_async().await {
            let response = model.complete(request).await;
            turn.receive(response);
        }
        turn.finish()
    }

    /// Begins a turn in which you make the calls to the model yourself.
    ///
    /// `lineup` is the [`Dialect`] of the provider's tools, or a whole [`Lineup`] such as
    /// [`Model::tool_lineup`] returns.
    pub fn start<'a, A>(
        &'a mut self,
        tools: &'a Toolbox<'a, A>,
        lineup: impl Into<Lineup>,
    ) -> OpenTurn<'a, A> {
        OpenTurn::new(self, tools, lineup.into())
    }

    fn lineup<A>(&self, model: &impl Model, tools: &Toolbox<'_, A>) -> Result<Lineup, Cause> {
        if let Some(lineup) = model.tool_lineup()? {
            return Ok(lineup);
        }
        let kit = &tools.kit;
        let has_tools = kit.has_handlers() || self.entries.iter().any(Entry::is_lasting_result);
        if has_tools && !kit.is_in_prompt {
            return Err("this model has not said that it takes tools; implement \
                `Model::tool_lineup`, or give them as text with `Toolbox::in_prompt`"
                .into());
        }
        let mut lineup = model.lineup(&kit.catalog(Dialect::JsonMode).reply_shape)?;
        lineup.dialects.fill(None);
        Ok(lineup)
    }
}
