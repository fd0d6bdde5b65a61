//! Many texts at once.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use contract_core::{Accepted, Extractor, Failure, Source};
use futures::stream::{FuturesUnordered, StreamExt};
use serde::de::DeserializeOwned;

use crate::Client;

impl Client {
    /// Extracts from each source, with bounded [`concurrency`](Self::concurrency). The outcomes are
    /// in the order of the sources, and one failure loses none of the others.
    pub async fn extract_all<T: DeserializeOwned>(
        &self,
        extractor: &Extractor<T>,
        sources: impl IntoIterator<Item: Into<Source>>,
    ) -> Vec<Result<Accepted<T>, Failure>> {
        let mut outcomes = Vec::new();
        let keep = |outcome| {
            outcomes.push(outcome);
            ControlFlow::Continue(())
        };
        self.extract_each(extractor, sources, keep).await;
        outcomes
    }

    /// As [`extract_all`](Self::extract_all), and hands each outcome to `take` as soon as those
    /// before it are in. `ControlFlow::Break` abandons the rest.
    pub async fn extract_each<T: DeserializeOwned>(
        &self,
        extractor: &Extractor<T>,
        sources: impl IntoIterator<Item: Into<Source>>,
        mut take: impl FnMut(Result<Accepted<T>, Failure>) -> ControlFlow<()>,
    ) {
        let prepared = self.prepare(extractor);
        let mut sources = sources.into_iter().enumerate().fuse();
        let (mut running, mut early, mut due) = (FuturesUnordered::new(), BTreeMap::new(), 0);
        loop {
            while running.len() < self.settings.concurrency
                && let Some((index, source)) = sources.next()
            {
                let (prepared, source) = (&prepared, source.into());
                running.push(async move {
                    match prepared {
                        Ok((extractor, route)) => (index, self.run(extractor, route, source).await),
                        Err(failure) => (index, Err(failure.clone())),
                    }
                });
            }
            let Some((index, outcome)) = running.next().await else { return };
            early.insert(index, outcome);
            while let Some(outcome) = early.remove(&due) {
                due += 1;
                if take(outcome).is_break() {
                    return;
                }
            }
        }
    }
}
