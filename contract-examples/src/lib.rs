//! contract-examples
