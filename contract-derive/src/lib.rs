//! contract-derive
