//! `contract diff`.
