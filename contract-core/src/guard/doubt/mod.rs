//! Doubts that need only the reply, and what a guard does about doubts.

mod likeness;
mod probability;

use std::sync::Arc;

pub(super) use likeness::{Shown, copied};
pub(super) use probability::improbable;

use super::{Checked, Guard, Reading};
use crate::outcome::{Code, Doubt, Rejection, RejectionKind, Violation, Violations};

pub(super) type Rejects = Arc<dyn Fn(&Doubt) -> bool + Send + Sync>;

impl<T> Guard<T> {
    /// A value is doubted if one of its tokens was less likely than this, and 0 doubts none. The
    /// default is 0.8 for an enum or a boolean, and 0.4 for any other value. It needs a reply with
    /// [log-probabilities](crate::Reply::with_tokens).
    #[must_use]
    pub fn least_probability(mut self, probability: f64) -> Self {
        self.settings.least_probability = Some(probability);
        self
    }

    /// Rejects an answer with a doubt for which `rejects` is true. An extraction asks for no
    /// correction then, and fails with a [draft](crate::Failure::draft) or goes to its fallback.
    ///
    /// ```
    /// use contract_core::{Date, Guard, RejectionKind, Source};
    ///
    /// let guard = Guard::<Vec<Date>>::new().ground("/*").reject_doubts(|_| true);
    /// let verdict = guard.check_against(r#"["2027-05-03"]"#, &Source::new("Due on 03/05/2027."));
    /// assert_eq!(verdict.unwrap_err().kind(), RejectionKind::Doubted);
    /// ```
    #[must_use]
    pub fn reject_doubts(
        mut self,
        rejects: impl Fn(&Doubt) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.rejects = Some(Arc::new(rejects));
        self
    }

    /// The last layer of a check. An extraction applies it once it knows all doubts.
    #[inline]
    pub(crate) fn heed_doubts(&self, verdict: Checked<T>) -> Checked<T> {
        match verdict.as_ref().ok().and_then(|it| self.doubted(&it.reading)) {
            Some(rejection) => Err(rejection),
            None => verdict,
        }
    }

    #[inline]
    pub(crate) fn doubted(&self, reading: &Reading) -> Option<Rejection> {
        let rejects = self.rejects.as_ref()?;
        let mut violations = Violations::new(self.settings.limits.violations);
        for doubt in reading.doubts().iter().filter(|doubt| rejects(doubt)) {
            violations.add(|| {
                let path = reading.shape.answer_path().join(doubt.path());
                Violation::of(Code::Doubted, doubt.words.clone()).with_path(path)
            });
        }
        (!violations.is_empty())
            .then(|| self.overturn(reading.clone(), RejectionKind::Doubted, violations))
    }
}
