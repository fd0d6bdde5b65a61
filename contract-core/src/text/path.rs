//! Where a value stands in an answer.

use std::collections::HashSet;
use std::fmt;

use serde::{Serialize, Serializer};

/// A key is cut here, so that a hundred paths under one huge key do not copy it a hundred times.
const LONGEST_KEY: usize = 1024;

/// The place of a value in an answer. It displays and serializes as a JSON Pointer, such as
/// `/lines/0/quantity`; the whole answer is the empty pointer.
#[derive(Clone, Default)]
pub struct Path(Vec<Segment>);

#[derive(Debug, Clone)]
pub(crate) enum Segment {
    /// A name that the program chose.
    Field(String),
    /// A name that the model chose: a map key or an unknown field. It is data, so it stays out of
    /// logs.
    Key(String),
    Index(usize),
}

impl Segment {
    /// As a pointer has it, before escaping.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Field(name) | Self::Key(name) => name.clone(),
            Self::Index(index) => index.to_string(),
        }
    }
}

impl Path {
    /// Whether this is the whole answer.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The pointer with `*` for each list index and each key that the model chose, such as
    /// `/lines/*/quantity`. It holds nothing of the reply, so it is safe as a log field or a
    /// metric label.
    pub fn pattern(&self) -> String {
        let general = self.0.iter().map(|segment| match segment {
            Segment::Field(name) => Segment::Field(name.clone()),
            Segment::Key(_) | Segment::Index(_) => Segment::Field("*".to_owned()),
        });
        Self(general.collect()).to_string()
    }

    /// Reads a JSON Pointer that the program wrote. The leading slash may be left out.
    pub(crate) fn parse(pointer: &str) -> Self {
        if pointer.is_empty() {
            return Self::default();
        }
        let names = pointer.strip_prefix('/').unwrap_or(pointer).split('/');
        let segments = names.map(|name| match name.parse::<usize>() {
            Ok(index) if index.to_string() == name => Segment::Index(index),
            _ => Segment::Field(name.replace("~1", "/").replace("~0", "~")),
        });
        Self(segments.collect())
    }

    pub(crate) fn join(mut self, inner: &Self) -> Self {
        self.0.extend_from_slice(&inner.0);
        self
    }

    pub(crate) fn child(&self, segment: Segment) -> Self {
        Self(self.0.iter().cloned().chain([segment]).collect())
    }

    /// Whether it is one of these pointers, or inside one.
    pub(crate) fn is_within(&self, pointers: &HashSet<String>) -> bool {
        let pointer = self.to_string();
        let mut outer = pointer.match_indices('/').map(|(end, _)| &pointer[..end]);
        pointers.contains(&pointer) || outer.any(|outer| pointers.contains(outer))
    }

    /// The innermost list item that the value is in, or is.
    pub(crate) fn item(&self) -> Option<Self> {
        let index = self.0.iter().rposition(|segment| matches!(segment, Segment::Index(_)))?;
        Some(Self(self.0[..=index].to_vec()))
    }

    pub(crate) fn segments(&self) -> &[Segment] {
        &self.0
    }
}

impl FromIterator<Segment> for Path {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

/// A path that lives on the call stack, so that a walk builds a [`Path`] only when it needs one.
#[derive(Clone, Copy)]
pub(crate) enum Trail<'a> {
    Root,
    From(&'a Path),
    Field(&'a Self, &'a str),
    Key(&'a Self, &'a str),
    Index(&'a Self, usize),
}

impl<'a> Trail<'a> {
    /// The name of the nearest field.
    pub(crate) fn field(&self) -> Option<&'a str> {
        match *self {
            Self::Root | Self::From(_) => None,
            Self::Field(_, name) => Some(name),
            Self::Key(parent, _) | Self::Index(parent, _) => parent.field(),
        }
    }

    pub(crate) fn last_step(&self) -> Option<Segment> {
        match *self {
            Self::Root => None,
            Self::From(path) => path.0.last().cloned(),
            Self::Field(_, name) => Some(Segment::Field(name.to_owned())),
            Self::Key(_, name) => {
                Some(Segment::Key(name[..name.floor_char_boundary(LONGEST_KEY)].to_owned()))
            }
            Self::Index(_, index) => Some(Segment::Index(index)),
        }
    }

    pub(crate) fn path(&self) -> Path {
        let mut path = match *self {
            Self::Root => return Path::default(),
            Self::From(path) => return path.clone(),
            Self::Field(parent, _) | Self::Key(parent, _) | Self::Index(parent, _) => parent.path(),
        };
        path.0.extend(self.last_step());
        path
    }
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pointer = String::new();
        for segment in &self.0 {
            pointer.push('/');
            pointer += &pointer_token(&segment.name());
        }
        formatter.pad(&pointer)
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), formatter)
    }
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        *self == other.to_string().as_str()
    }
}

impl Eq for Path {}

impl PartialEq<str> for Path {
    fn eq(&self, pointer: &str) -> bool {
        self.to_string().as_str() == pointer
    }
}

impl PartialEq<&str> for Path {
    fn eq(&self, pointer: &&str) -> bool {
        self == *pointer
    }
}

impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A name as it stands between two slashes of a JSON Pointer.
pub(crate) fn pointer_token(name: &str) -> String {
    name.replace('~', "~0").replace('/', "~1")
}
