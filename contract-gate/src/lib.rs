//! contract-gate
