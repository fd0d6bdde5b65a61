//! `contract check` on lines of gold values.
