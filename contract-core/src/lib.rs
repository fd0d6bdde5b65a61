//! contract-core
