//! `contract review`.
