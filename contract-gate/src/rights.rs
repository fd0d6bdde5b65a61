//! Who may decide on a record.

use crate::{Error, ErrorKind, Record};

/// Keys and names are stored with every record.
const LONGEST_NAME: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Duties {
    /// Actor and supplier may approve only where the policy allows it in as many words.
    Separate,
    /// Every approver may approve.
    Shared,
}

impl Record {
    pub(crate) fn duties(&self) -> Duties {
        if self.settlers().is_some() { Duties::Separate } else { Duties::Shared }
    }

    fn is_barred(&self, person: &str, duties: Duties) -> bool {
        let is_own = person == self.actor() || Some(person) == self.supplier();
        is_own && duties == Duties::Separate && !self.body.allows_self_approval
    }

    pub(crate) fn require_approver(&self, person: &str, duties: Duties) -> Result<(), Error> {
        if !self.approvers().iter().any(|approver| approver == person) {
            return refuse(format!("the policy does not let {person:?} decide on this action"));
        }
        if self.is_barred(person, duties) {
            return refuse(format!(
                "the action is {person:?}'s own, and the policy does not allow self-approval"
            ));
        }
        Ok(())
    }

    /// Stopping an action is safe, so its actor may do so too. Anyone may close a hand-over.
    pub(crate) fn require_decliner(&self, person: &str) -> Result<(), Error> {
        if self.body.action.is_none() || person == self.actor() {
            return Ok(());
        }
        self.require_approver(person, Duties::Shared)
    }

    /// Passes anyone if the record has no list of settlers.
    pub(crate) fn require_settler(&self, person: &str) -> Result<(), Error> {
        if self.settlers().is_none_or(|settlers| settlers.iter().any(|settler| settler == person)) {
            return Ok(());
        }
        refuse(format!("the gate does not let {person:?} settle actions"))
    }

    /// Without this, an action would wait for nobody until it expires.
    pub(crate) fn require_any_approver(&self) -> Result<(), Error> {
        let mut named = self.approvers().iter().filter(|name| require_name("", name).is_ok());
        let trouble = if named.clone().next().is_none() {
            "names nobody"
        } else if named.all(|approver| self.is_barred(approver, self.duties())) {
            "names only those whose own action it is, without `allow_self_approval`"
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Policy, format!("the policy asks for approval, and {trouble}")))
    }
}

fn refuse(message: String) -> Result<(), Error> {
    Err(Error::new(ErrorKind::NotAnApprover, message))
}

pub(crate) fn require_name(what: &str, name: &str) -> Result<(), Error> {
    if name.trim().is_empty() || name.len() > LONGEST_NAME {
        return Err(Error::new(
            ErrorKind::Argument,
            format!("the {what} must not be blank, or longer than {LONGEST_NAME} bytes"),
        ));
    }
    Ok(())
}
