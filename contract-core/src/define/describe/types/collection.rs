//! Types that hold other contracts.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::define::describe::function::{Collection, build, judge};
use crate::define::describe::{Contract, Kind, Types};
use crate::outcome::{Code, Violation};
use crate::shape::{Form, Part, Rule};
use crate::text::Expected;

macro_rules! wrappers {
    ($($type:ty: $kind:expr, $wrap:expr;)*) => {$(
        impl<T: Contract> Contract for $type {
            const NAME: Option<&'static str> = T::NAME;
            const VERSION: u32 = T::VERSION;
            const KIND: Kind = $kind;

            fn describe(types: &mut Types) -> Part {
                $wrap(T::describe(types))
            }
        }

        impl<T: Collection> Collection for $type {
            type Item = T::Item;
        }
    )*};
}

wrappers! {
    Option<T>: T::KIND.optional(), Part::nullable;
    Box<T>: T::KIND, std::convert::identity;
    Rc<T>: T::KIND, std::convert::identity;
    Arc<T>: T::KIND, std::convert::identity;
}

macro_rules! lists {
    ($($(#[$feature:meta])* [$($parameter:tt)*] $type:ty $(: $rule:expr)?;)*) => {$(
        $(#[$feature])*
        impl<T: Contract, $($parameter)*> Contract for $type where Self: DeserializeOwned + 'static {
            const VERSION: u32 = T::VERSION;
            const KIND: Kind = Kind::list(&T::KIND);

            fn describe(types: &mut Types) -> Part {
                Part::list(T::describe(types))$(.with_rule($rule))?
            }
        }

        $(#[$feature])*
        impl<T: Contract, $($parameter)*> Collection for $type {
            type Item = T;
        }
    )*};
}

lists! {
    [] Vec<T>;
    [] VecDeque<T>;
    [] LinkedList<T>;
    [] BinaryHeap<T>;
    [] Box<[T]>;
    [] Rc<[T]>;
    [] Arc<[T]>;
    [const N: usize] [T; N]: Rule::Length { min: Some(N), max: Some(N) };
    [] BTreeSet<T>: Rule::Unique;
    [S] HashSet<T, S>: Rule::Unique;
    #[cfg(feature = "indexmap")] [S] indexmap::IndexSet<T, S>: Rule::Unique;
}

macro_rules! maps {
    ($($(#[$feature:meta])* [$($parameter:tt)*] $type:ty;)*) => {$(
        $(#[$feature])*
        impl<K: Contract, V: Contract, $($parameter)*> Contract for $type where Self: DeserializeOwned + 'static {
            const VERSION: u32 = V::VERSION;
            const KIND: Kind = Kind::map(&K::KIND, &V::KIND);

            fn describe(types: &mut Types) -> Part {
                map::<Self, K, V>(types, Self::len)
            }
        }

        $(#[$feature])*
        impl<K, V: Contract, $($parameter)*> Collection for $type {
            type Item = V;
        }
    )*};
}

maps! {
    [] BTreeMap<K, V>;
    [S] HashMap<K, V, S>;
    #[cfg(feature = "indexmap")] [S] indexmap::IndexMap<K, V, S>;
}

impl Contract for serde_json::Map<String, serde_json::Value> {
    const KIND: Kind = BTreeMap::<String, serde_json::Value>::KIND;

    fn describe(types: &mut Types) -> Part {
        BTreeMap::<String, serde_json::Value>::describe(types)
    }
}

fn map<M: DeserializeOwned + 'static, K: Contract, V: Contract>(
    types: &mut Types,
    count: fn(&M) -> usize,
) -> Part {
    let key = K::describe(types);
    let has_aliases = key.choices().iter().any(|choice| !choice.aliases.is_empty());
    let has_spellings = has_aliases || !key.checks.is_empty();
    if !matches!(key.form, Form::Text | Form::Integer { .. } | Form::Choice(_)) {
        types.flaw("the keys of a map must be text, integers or a unit enum");
    }
    let mut part = Part::map(key, V::describe(types));
    if has_spellings {
        // Two spellings of one key would silently become one entry.
        part.checks.push(judge(move |builder| {
            let is_short = count(&build(builder)?) < builder.member_count();
            Ok(is_short
                .then(|| Violation::of(Code::DuplicateKey, Expected::KeysInOneSpelling))
                .into_iter()
                .collect())
        }));
    }
    part
}

macro_rules! tuples {
    () => {};
    ($first:ident $($other:ident)*) => {
        impl<$first: Contract, $($other: Contract),*> Contract for ($first, $($other),*) {
            const KIND: Kind = Kind::TUPLE;

            fn describe(types: &mut Types) -> Part {
                Part::new(Form::Tuple(vec![$first::describe(types), $($other::describe(types)),*]))
            }
        }

        tuples!($($other)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P);
