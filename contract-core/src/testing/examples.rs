//! Catches the mistakes in a contract that only running can tell.

use jiff::civil::Date;

use crate::define::Contract;
use crate::guard::Guard;
use crate::validate::fits;

/// Finds the mistakes in a contract that the compiler cannot see.
///
/// It asserts that every `example` passes its own rules and `check` functions, that bounds which
/// depend on a type parameter hold, and that the examples in the prompt are accepted and built.
///
/// ```
/// contract_core::testing::assert_contract::<Vec<u8>>();
/// ```
///
/// # Panics
/// With every mistake that it finds.
#[track_caller]
pub fn assert_contract<T: Contract>() {
    let shape = T::shape();
    let mut mistakes = shape.flaws().to_vec();
    if mistakes.is_empty() {
        let given = shape.parts().filter_map(|part| Some((part, part.example.as_ref()?)));
        mistakes.extend(given.filter(|(part, example)| !fits(&shape, part, example)).map(
            |(_, example)| format!("the example {example} breaks its own type, rules or `check`"),
        ));
        let guard = Guard::<T>::new().waive_grounding().today(Date::ZERO);
        mistakes.extend(shape.try_example().err().map(|error| error.to_string()));
        for example in shape.full_examples().into_iter().chain(shape.try_sparse_example()) {
            mistakes.extend(guard.check(example.to_string()).err().map(|rejection| {
                format!(
                    "the prompt would show {example}, which is \
                     {rejection}; give that value an `example`"
                )
            }));
        }
    }
    mistakes.dedup();
    assert!(
        mistakes.is_empty(),
        "the contract `{}` is at fault:\n- {}",
        shape.name(),
        mistakes.join("\n- ")
    );
}
